#include "judge/sim_case/inspection.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "judge/diagnose/drawing.h"
#include "judge/diagnose/shape.h"
#include "lab/comparison.h"

namespace gridmark {
namespace {

/// A view has doubles and one tolerance. So an element that the lab's own rules accept is shown as the expected value,
/// and one that they reject is kept apart from it.
void match_view_to_rules(const FinishedCase& finished, std::size_t index, const Array& actual, const Bounds& bounds,
                         ResultView& view) {
  const Arrays& expected = finished.arrays.expectation().expected;
  const Unwritten unwritten = finished.arrays.unwritten(index);
  for_each_error(actual, expected[index], bounds.slack, [&](std::size_t i, double error) {
    const bool has_no_value = !unwritten.empty() && unwritten[i];
    const bool is_wrong = has_no_value || !(error <= bounds.largest);
    if (has_no_value) view.untouched[i] = true;
    if (is_wrong != view.is_wrong(i)) view.actual[i] = is_wrong ? NAN : view.expected[i];
  });
}

ResultView view_of(const FinishedCase& finished, std::size_t index) {
  const Problem& problem = finished.arrays.problem;
  const Expectation& expectation = finished.arrays.expectation();
  const Argument& array = problem.arguments[index];
  const std::vector<std::uint64_t> extents = extents_of(array, problem.values);
  const Array actual = finished.arrays.contents(index);
  ResultView view{.name = array.name,
                  .rank = std::min<std::size_t>(extents.size(), 3),
                  .actual = actual.doubles(),
                  .expected = expectation.expected[index].doubles(),
                  .starting = expectation.starting[index].doubles()};
  // Dimensions beyond three fold into the planes.
  for (std::size_t inner = 0; inner < extents.size(); ++inner) {
    view.extents[2 - std::min<std::size_t>(inner, 2)] *= static_cast<std::int64_t>(extents[extents.size() - 1 - inner]);
  }
  for (std::size_t i = 0; i < view.size(); ++i)
    view.untouched.push_back(array.is_filled() ? view.actual[i] == view.starting[i]
                                               : !is_integer(array.type) && actual.is_poison(i));
  const Bounds bounds = problem.bounds(index, finished.assignment.rubric.tolerance, expectation.magnitude);
  view.tolerance = bounds.largest;
  match_view_to_rules(finished, index, actual, bounds, view);
  if (problem.function.steps) view.steps = static_cast<std::int64_t>(problem.values[*problem.function.steps]);
  view.writers = finished.writes.writers(finished.arrays.arguments()[index], bytes_of(array.type));
  view.bytes = finished.arrays.arguments()[index].bytes;
  view.copied_bytes = finished.writes.copied_bytes(finished.arrays.arguments()[index].base);
  view.launches = finished.writes.launches();
  return view;
}

AdjacentSteps adjacent_steps(const FinishedCase& finished, std::size_t index) {
  const Problem& problem = finished.arrays.problem;
  const std::optional<std::size_t> steps = problem.function.steps;
  if (!steps) return {};
  const auto after_steps = [&](double more) -> std::vector<double> {
    Values values = problem.values;
    values[*steps] += more;
    const Problem other(problem.lab, finished.assignment.oracle, finished.c, values);
    // With no steps left, a function that does nothing would read as one step behind.
    if (values[*steps] < 1 || other.total_bytes() != problem.total_bytes()) return {};
    return other.solve(finished.arrays.expectation().starting, finished.arrays.expectation().magnitude)[index]
        .doubles();
  };
  const double later_steps = problem.values[*steps] - 1;
  return {after_steps(-1), after_steps(1), later_steps > 1 ? after_steps(-later_steps) : std::vector<double>()};
}

/// For these symptoms the description says all there is, and the first wrong element would add nothing.
bool is_about_coverage(Symptom symptom) {
  using enum Symptom;
  return is_one_of(symptom, {grid_rounded_down, grid_too_small, grid_swapped, halo_counted, guard_too_tight,
                             only_diagonal, diagonal_unwritten, partly_copied, head_unwritten});
}

/// Whether a wrong result beside this finding is most likely its effect.
bool explains_wrong_results(const Finding& finding) {
  using enum FindingKind;
  return finding.severity == Severity::error &&
         (concerns_safety(finding) || is_one_of(finding.kind, {forbidden, launch_error, api_error}));
}

/// Sets the finding's line and symptom, and returns what the errors look like.
std::string explain(const FinishedCase& finished, std::size_t index, const ResultView& view, Finding& finding) {
  std::size_t first = 0;
  while (first < view.size() && !view.is_wrong(first)) ++first;
  if (first < view.size() && !view.untouched[first]) {
    finding.line = view.writers[first].line;
    finding.label = finding.kind == FindingKind::wrong_result ? "stores the wrong value" : "changes it";
  }
  if (finding.kind != FindingKind::wrong_result) return {};
  // If no one element is wrong, it is the RMS error that is too large.
  const Shape shape = first < view.size() ? shape_of(view, adjacent_steps(finished, index)) : Shape{Symptom::rounding};
  finding.symptom = shape.symptom;
  // The store of a neighbouring element that went wrong in turn is not to blame.
  if (is_about_coverage(shape.symptom)) finding.line = 0;
  return shape.description;
}

}  // namespace

Inspection inspect(const FinishedCase& finished, std::vector<Finding>& comparison) {
  Inspection inspection{.has_driver = finished.arrays.problem.function.driver.has_value()};
  const std::vector<Argument>& arguments = finished.arrays.problem.arguments;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const auto finding = std::ranges::find(comparison, arguments[i].name, &Finding::subject);
    if (finding == comparison.end() && !arguments[i].is_result()) continue;
    // Without a place of its own for each element, the errors have no pattern.
    if (!arguments[i].matching.is_elementwise() || arguments[i].memory == Memory::returned) continue;
    const ResultView view = view_of(finished, i);
    if (finding != comparison.end() && finding->help != kCheckersHelp)
      inspection.descriptions[finding->subject] = explain(finished, i, view, *finding);
    if (arguments[i].is_result() && view.size() > 1)
      std::ranges::move(draw(view), std::back_inserter(inspection.pictures));
  }
  return inspection;
}

void add_diagnosis(Inspection inspection, CaseRun& run) {
  run.pictures = std::move(inspection.pictures);
  const bool explained = std::ranges::any_of(run.findings, explains_wrong_results);
  for (Finding& finding : run.findings) {
    if (finding.kind != FindingKind::wrong_result) continue;
    const std::string& description = inspection.descriptions[finding.subject];
    if (explained) {
      finding.symptom = Symptom::follows;
    } else if (!description.empty()) {
      finding.message = description + (is_about_coverage(finding.symptom) ? "" : ": " + finding.message);
    }
    if (const char* advice = advice_for(finding.symptom)) finding.help = advice;
    if (inspection.has_driver && is_one_of(finding.symptom, {Symptom::grid_rounded_down, Symptom::grid_too_small,
                                                             Symptom::grid_swapped, Symptom::halo_counted}))
      finding.help =
          "the lab's driver chooses the grid, so the kernel must cover the array with the threads that it gets";
  }
}

}  // namespace gridmark
