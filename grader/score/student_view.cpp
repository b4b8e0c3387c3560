#include "score/student_view.h"

#include <algorithm>

#include "score/score.h"

namespace gridmark {
namespace {

/// Messages, counts and what a program prints would all give sizes away.
void redact(CaseRun& run) {
  run.output.clear();
  run.resized_to.clear();
  run.pictures.clear();
  for (Finding& finding : run.findings) {
    if (finding.kind == FindingKind::unsupported) continue;
    finding.message.clear();
    finding.count = 1;
  }
}

}  // namespace

Result score_for_student(const Lab& lab, Rubric rubric, Evidence evidence) {
  if (rubric.hidden_feedback == HiddenFeedback::everything) return score(lab, rubric, evidence);
  int number = 0;
  for (Case& c : rubric.cases) {
    if (!c.hidden) continue;
    const std::string alias = "hidden " + std::to_string(++number);
    for (CaseRun& run : evidence.runs) {
      if (run.name != c.name) continue;
      run.name = alias;
      redact(run);
    }
    c.name = alias;
  }
  Result result = score(lab, rubric, evidence);
  for (CaseResult& c : result.cases) {
    if (!c.hidden) continue;
    c.counters.reset();
    c.settings.clear();
  }
  result.seed.reset();
  if (rubric.hidden_feedback == HiddenFeedback::status) {
    std::erase_if(result.findings, [](const Finding& finding) { return finding.message.empty(); });
  }
  for (Finding& finding : result.findings) {
    if (finding.message.empty()) finding.message = "only a hidden case shows this, so its details are left out";
  }
  return result;
}

}  // namespace gridmark
