#include "judge/sim_case/inspection.h"

#include <algorithm>
#include <utility>

#include "judge/diagnose/advice.h"
#include "judge/diagnose/drawing.h"
#include "judge/diagnose/shape.h"
#include "lab/comparison.h"

namespace gridmark {
namespace {

Scene scene_of(const Aftermath& after, std::size_t index) {
  const Lab& lab = after.problem.lab;
  const Argument& array = lab.arguments[index];
  const std::vector<std::uint64_t> extents = extents_of(array, after.problem.values);
  Scene scene{.name = array.name,
              .rank = std::min<std::size_t>(extents.size(), 3),
              .expected = after.expectation.expected[index]};
  // Dimensions beyond three fold into the planes.
  for (std::size_t inner = 0; inner < extents.size(); ++inner) {
    scene.extents[2 - std::min<std::size_t>(inner, 2)] *=
        static_cast<std::int64_t>(extents[extents.size() - 1 - inner]);
  }
  if (array.is_filled()) scene.starting = after.expectation.starting[index];
  const std::vector<std::byte> bytes = after.workspace.contents(index);
  for (std::size_t i = 0; i < scene.expected.size(); ++i) {
    scene.actual.push_back(decode(bytes, i, array.type));
    scene.untouched.push_back(array.is_filled() ? scene.actual[i] == scene.starting[i]
                                                : is_poison(bytes, i, array.type));
  }
  scene.tolerance =
      bounds_for(after.problem, index, after.assignment.rubric.tolerance, after.expectation.starting).largest;
  if (lab.steps) scene.steps = static_cast<std::int64_t>(after.problem.values[*lab.steps]);
  scene.writers = after.writes.writers(after.workspace.arguments()[index], bytes_of(array.type));
  scene.launches = after.writes.launches();
  return scene;
}

Neighbours neighbours_of(const Aftermath& after, std::size_t index) {
  const Lab& lab = after.problem.lab;
  if (!lab.steps) return {};
  const auto after_steps = [&](double more) -> std::vector<double> {
    Values values = after.problem.values;
    values[*lab.steps] += more;
    const Problem other(lab, after.assignment.oracle, values, after.problem.start);
    // With no steps left, a function that does nothing would read as one step behind.
    if (values[*lab.steps] < 1 || other.total_bytes() != after.problem.total_bytes()) return {};
    return other.solve(after.expectation.starting)[index];
  };
  return {after_steps(-1), after_steps(1)};
}

/// The account of these says all there is, and the first wrong element would add nothing.
bool is_about_coverage(Symptom symptom) {
  return symptom >= Symptom::grid_rounded_down && symptom <= Symptom::head_unwritten;
}

void explain(const Aftermath& after, std::size_t index, const Scene& scene, Finding& finding) {
  std::size_t first = 0;
  while (first < scene.size() && !scene.is_wrong(first)) ++first;
  if (first < scene.size() && !scene.untouched[first]) {
    finding.line = scene.writers[first].line;
    finding.label = finding.kind == FindingKind::wrong_result ? "stores the wrong value" : "changes it";
  }
  if (finding.kind != FindingKind::wrong_result) return;
  // If no one element is wrong, it is the RMS error that is too large.
  const Shape shape = first < scene.size() ? shape_of(scene, neighbours_of(after, index)) : Shape{Symptom::rounding};
  finding.symptom = shape.symptom;
  finding.note = shape.account;
  // The store of a neighbour that went wrong in turn is not to blame.
  if (is_about_coverage(shape.symptom)) finding.line = 0;
}

}  // namespace

void inspect(const Aftermath& aftermath, CaseRun& run) {
  const std::vector<Argument>& arguments = aftermath.problem.lab.arguments;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const auto finding = std::ranges::find_if(run.findings, [&](const Finding& f) {
      return (f.kind == FindingKind::wrong_result || f.kind == FindingKind::input_modified) &&
             f.subject == arguments[i].name;
    });
    if (finding == run.findings.end() && !arguments[i].is_result()) continue;
    const Scene scene = scene_of(aftermath, i);
    if (finding != run.findings.end()) explain(aftermath, i, scene, *finding);
    if (arguments[i].is_result() && scene.size() > 1) std::ranges::move(draw(scene), std::back_inserter(run.pictures));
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
