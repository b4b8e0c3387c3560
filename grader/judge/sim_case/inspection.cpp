#include "judge/sim_case/inspection.h"

#include <algorithm>
#include <utility>

#include "judge/diagnose/drawing.h"
#include "judge/diagnose/shape.h"
#include "lab/comparison.h"

namespace gridmark {
namespace {

ResultView view_of(const FinishedCase& finished, std::size_t index) {
  const Lab& lab = finished.arrays.problem.lab;
  const Argument& array = lab.arguments[index];
  const std::vector<std::uint64_t> extents = extents_of(array, finished.arrays.problem.values);
  ResultView view{.name = array.name,
                  .rank = std::min<std::size_t>(extents.size(), 3),
                  .expected = finished.arrays.expectation().expected[index]};
  // Dimensions beyond three fold into the planes.
  for (std::size_t inner = 0; inner < extents.size(); ++inner) {
    view.extents[2 - std::min<std::size_t>(inner, 2)] *= static_cast<std::int64_t>(extents[extents.size() - 1 - inner]);
  }
  if (array.is_filled()) view.starting = finished.arrays.expectation().starting[index];
  const std::vector<std::byte> bytes = finished.arrays.contents(index);
  for (std::size_t i = 0; i < view.expected.size(); ++i) {
    view.actual.push_back(decode(bytes, i, array.type));
    view.untouched.push_back(array.is_filled() ? view.actual[i] == view.starting[i] : is_poison(bytes, i, array.type));
  }
  view.tolerance = bounds_for(finished.arrays.problem, index, finished.assignment.rubric.tolerance,
                              finished.arrays.expectation().starting)
                       .largest;
  if (lab.steps) view.steps = static_cast<std::int64_t>(finished.arrays.problem.values[*lab.steps]);
  view.writers = finished.writes.writers(finished.arrays.arguments()[index], bytes_of(array.type));
  view.launches = finished.writes.launches();
  return view;
}

AdjacentSteps adjacent_steps(const FinishedCase& finished, std::size_t index) {
  const Lab& lab = finished.arrays.problem.lab;
  if (!lab.steps) return {};
  const auto after_steps = [&](double more) -> std::vector<double> {
    Values values = finished.arrays.problem.values;
    values[*lab.steps] += more;
    const Problem other(lab, finished.assignment.oracle, values, finished.arrays.problem.start);
    // With no steps left, a function that does nothing would read as one step behind.
    if (values[*lab.steps] < 1 || other.total_bytes() != finished.arrays.problem.total_bytes()) return {};
    return other.solve(finished.arrays.expectation().starting)[index];
  };
  return {after_steps(-1), after_steps(1)};
}

/// For these symptoms the description says all there is, and the first wrong element would add nothing.
bool is_about_coverage(Symptom symptom) {
  using enum Symptom;
  return is_one_of(symptom, {grid_rounded_down, grid_too_small, grid_swapped, halo_counted, guard_too_tight,
                             only_diagonal, head_unwritten});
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
  Inspection inspection;
  const std::vector<Argument>& arguments = finished.assignment.lab.arguments;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const auto finding = std::ranges::find(comparison, arguments[i].name, &Finding::subject);
    if (finding == comparison.end() && !arguments[i].is_result()) continue;
    const ResultView view = view_of(finished, i);
    if (finding != comparison.end()) inspection.descriptions[finding->subject] = explain(finished, i, view, *finding);
    if (arguments[i].is_result() && view.size() > 1)
      std::ranges::move(draw(view), std::back_inserter(inspection.pictures));
  }
  return inspection;
}

void add_diagnosis(Inspection inspection, CaseRun& run) {
  run.pictures = std::move(inspection.pictures);
  const bool explained = std::ranges::any_of(run.findings, explains_wrong_results);
  const bool exits_early = std::ranges::any_of(run.findings, [](const Finding& finding) {
    return finding.kind == FindingKind::barrier_divergence && finding.severity == Severity::warning;
  });
  for (Finding& finding : run.findings) {
    if (finding.kind == FindingKind::uninitialized_read && exits_early) {
      finding.help += "; threads that return before a barrier no longer fill their slots, so guard the work instead";
    }
    if (finding.kind != FindingKind::wrong_result) continue;
    const std::string& description = inspection.descriptions[finding.subject];
    if (explained) {
      finding.symptom = Symptom::follows;
    } else if (!description.empty()) {
      finding.message = description + (is_about_coverage(finding.symptom) ? "" : ": " + finding.message);
    }
    if (const char* advice = advice_for(finding.symptom)) finding.help = advice;
  }
}

}  // namespace gridmark
