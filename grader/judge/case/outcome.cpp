#include "judge/case/outcome.h"

#include <fmt/format.h>

#include <algorithm>

namespace gridmark::gpu {

CaseRun excused(CaseRun run, const Case& c, const std::string& why) {
  if (c.timed) run.timing = Timing{TimingStatus::not_measured, why};
  if (run.outcome == Outcome::right && c.timed) return run;
  run.outcome = Outcome::unjudged;
  run.internal_error = why;
  return run;
}

CaseRun forfeited(CaseRun run, const Case& c, const std::string& why) {
  if (c.timed) run.timing = Timing{TimingStatus::forfeited, why};
  return run;
}

CaseRun forgive_slowness(CaseRun run, const Case& c) {
  const auto timeout = std::ranges::find(run.findings, FindingKind::timeout, &Finding::kind);
  if (timeout == run.findings.end() || !c.is_heavy()) return run;
  const std::string why = timeout->message;
  // The others were weighed as if the results were wrong, and there are none to say so.
  run.findings.erase(timeout);
  for (Finding& finding : run.findings) finding.severity = std::max(finding.severity, Severity::warning);
  run.outcome = Outcome::too_slow;
  return forfeited(std::move(run), c, why);
}

Overdue submission_overdue(const CaseRun& run, const Case& c, const Limits& limits) {
  const std::string what = fmt::format("its kernels were still running at the GPU's limit of {} s", limits.gpu_seconds);
  const CaseRun shared = excused(run, c, "the time limit passed while another process was using the GPU");
  if (run.outcome == Outcome::right && c.is_heavy()) return {forfeited(run, c, what), shared};
  CaseRun hung = run;
  hung.outcome = Outcome::hung;
  hung.findings.push_back({.kind = FindingKind::timeout,
                           .message = what,
                           .help = "look for a loop that never ends, or for a thread that waits for another block"});
  return {forgive_slowness(std::move(hung), c), shared};
}

Overdue reference_overdue(const CaseRun& run, const Case& c) {
  return {excused(run, c, "the reference passes the time limit on this GPU; raise gpu_seconds in the rubric"),
          excused(run, c, "the reference passed the time limit while another process was using the GPU")};
}

}  // namespace gridmark::gpu
