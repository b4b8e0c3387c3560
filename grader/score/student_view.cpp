#include "score/student_view.h"

#include <algorithm>

#include "score/score.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr const char* kHiddenFault = "gridmark failed on a hidden case";
constexpr const char* kHiddenReason = "not timed, for a reason that would give a hidden case away";

/// Messages, reasons, counts and what a program prints would all give sizes away.
void redact(CaseRun& run) {
  run.output.clear();
  run.resized_to.clear();
  run.pictures.clear();
  if (!run.fault.empty()) run.fault = kHiddenFault;
  if (run.timing) run.timing->reason = kHiddenReason;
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
      // The reference is proved on every case, so why another one was not timed or judged may name this one.
      if (contains(run.fault, c.name)) run.fault = kHiddenFault;
      if (run.timing && contains(run.timing->reason, c.name)) run.timing->reason = kHiddenReason;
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
    c.timing.reset();  // with the share of the card's limit, a time gives the size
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
