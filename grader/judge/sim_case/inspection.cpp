#include "judge/sim_case/inspection.h"

#include <algorithm>
#include <utility>

#include "judge/diagnose/advice.h"
#include "judge/diagnose/drawing.h"
#include "judge/diagnose/shape.h"
#include "lab/comparison.h"

namespace gridmark {
namespace {

ResultView view_of(const FinishedCase& finished, std::size_t index) {
  const Lab& lab = finished.problem.lab;
  const Argument& array = lab.arguments[index];
  const std::vector<std::uint64_t> extents = extents_of(array, finished.problem.values);
  ResultView view{.name = array.name,
                  .rank = std::min<std::size_t>(extents.size(), 3),
                  .expected = finished.expectation.expected[index]};
  // Dimensions beyond three fold into the planes.
  for (std::size_t inner = 0; inner < extents.size(); ++inner) {
    view.extents[2 - std::min<std::size_t>(inner, 2)] *= static_cast<std::int64_t>(extents[extents.size() - 1 - inner]);
  }
  if (array.is_filled()) view.starting = finished.expectation.starting[index];
  const std::vector<std::byte> bytes = finished.arrays.contents(index);
  for (std::size_t i = 0; i < view.expected.size(); ++i) {
    view.actual.push_back(decode(bytes, i, array.type));
    view.untouched.push_back(array.is_filled() ? view.actual[i] == view.starting[i] : is_poison(bytes, i, array.type));
  }
  view.tolerance =
      bounds_for(finished.problem, index, finished.assignment.rubric.tolerance, finished.expectation.starting).largest;
  if (lab.steps) view.steps = static_cast<std::int64_t>(finished.problem.values[*lab.steps]);
  view.writers = finished.writes.writers(finished.arrays.arguments()[index], bytes_of(array.type));
  view.launches = finished.writes.launches();
  return view;
}

AdjacentSteps adjacent_steps(const FinishedCase& finished, std::size_t index) {
  const Lab& lab = finished.problem.lab;
  if (!lab.steps) return {};
  const auto after_steps = [&](double more) -> std::vector<double> {
    Values values = finished.problem.values;
    values[*lab.steps] += more;
    const Problem other(lab, finished.assignment.oracle, values, finished.problem.start);
    // With no steps left, a function that does nothing would read as one step behind.
    if (values[*lab.steps] < 1 || other.total_bytes() != finished.problem.total_bytes()) return {};
    return other.solve(finished.expectation.starting)[index];
  };
  return {after_steps(-1), after_steps(1)};
}

/// The account of these says all there is, and the first wrong element would add nothing.
bool is_about_coverage(Symptom symptom) {
  return symptom >= Symptom::grid_rounded_down && symptom <= Symptom::head_unwritten;
}

void explain(const FinishedCase& finished, std::size_t index, const ResultView& view, Finding& finding) {
  std::size_t first = 0;
  while (first < view.size() && !view.is_wrong(first)) ++first;
  if (first < view.size() && !view.untouched[first]) {
    finding.line = view.writers[first].line;
    finding.label = finding.kind == FindingKind::wrong_result ? "stores the wrong value" : "changes it";
  }
  if (finding.kind != FindingKind::wrong_result) return;
  // If no one element is wrong, it is the RMS error that is too large.
  const Shape shape = first < view.size() ? shape_of(view, adjacent_steps(finished, index)) : Shape{Symptom::rounding};
  finding.symptom = shape.symptom;
  finding.note = shape.account;
  // The store of a neighbour that went wrong in turn is not to blame.
  if (is_about_coverage(shape.symptom)) finding.line = 0;
}

}  // namespace

void inspect(const FinishedCase& finished, CaseRun& run) {
  const std::vector<Argument>& arguments = finished.problem.lab.arguments;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const auto finding = std::ranges::find_if(run.findings, [&](const Finding& f) {
      return (f.kind == FindingKind::wrong_result || f.kind == FindingKind::input_modified) &&
             f.subject == arguments[i].name;
    });
    if (finding == run.findings.end() && !arguments[i].is_result()) continue;
    const ResultView view = view_of(finished, i);
    if (finding != run.findings.end()) explain(finished, i, view, *finding);
    if (arguments[i].is_result() && view.size() > 1) std::ranges::move(draw(view), std::back_inserter(run.pictures));
  }
}

void conclude_diagnosis(CaseRun& run) {
  const bool caused = std::ranges::any_of(run.findings, [](const Finding& finding) {
    return finding.severity == Severity::error && finding.kind < FindingKind::input_modified;
  });
  const bool exits_early = std::ranges::any_of(run.findings, [](const Finding& finding) {
    return finding.kind == FindingKind::barrier_divergence && finding.severity == Severity::warning;
  });
  for (Finding& finding : run.findings) {
    if (finding.kind == FindingKind::uninitialized_read && exits_early) {
      finding.help += "; threads that return before a barrier no longer fill their slots, so guard the work instead";
    }
    if (finding.kind != FindingKind::wrong_result) continue;
    const std::string account = std::exchange(finding.note, "");
    if (caused) {
      finding.symptom = Symptom::follows;
    } else if (!account.empty()) {
      finding.message = account + (is_about_coverage(finding.symptom) ? "" : ": " + finding.message);
    }
    if (const char* advice = advice_for(finding.symptom)) finding.help = advice;
  }
}

}  // namespace gridmark
