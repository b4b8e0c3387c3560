#include "judge/case/case_runner.h"

#include <fmt/format.h>

#include "cuda/server/host_run.h"
#include "judge/case/case_arrays.h"

namespace gridmark {

Attempt::Attempt(const Assignment& assignment, Device& device, const ptx::Module& module,
                 std::vector<MemoryRange> arguments, LineFinder& lines, FindingLog& log)
    : assignment_(assignment),
      log_(log),
      session_(device, module,
               {std::move(arguments), assignment.rubric.limits.device_memory_mb, assignment.rubric.limits.calls,
                assignment.toolkit.nvcc.major(), [&lines](const CallStack& stack) { return lines.line_of(stack); },
                assignment.rubric.architecture},
               log) {}

bool Attempt::run(const Build& build, PrintedOutput& output) {
  const Limits& limits = assignment_.rubric.limits;
  try {
    run_host({build.program(), limits.host_seconds, limits.host_memory_mb, assignment_.toolkit.isolate}, session_,
             output);
  } catch (const Stopped& stopped) {
    stop_ = stopped.finding;
  }
  return !stop_;
}

void Attempt::conclude(const std::vector<Finding>& comparison, CaseRun& run) const {
  const bool right = !stop_ && results_right(comparison);
  const bool unsupported = stop_ && stop_->kind == FindingKind::unsupported;
  // What is an error only beside wrong results cannot be one where there are no results to judge.
  run.findings = log_.settle(right || unsupported);
  run.findings.insert(run.findings.end(), comparison.begin(), comparison.end());
  if (stop_) run.findings.push_back(*stop_);
  if (!right && !unsupported && session_.passed_memory_limit()) {
    run.findings.push_back({.kind = FindingKind::resource_limit,
                            .message = fmt::format("it needs more than the limit of {} MB of device memory",
                                                   assignment_.rubric.limits.device_memory_mb),
                            .help = "allocate only what the size needs, and free it inside loops"});
  }
  if (right) {
    run.outcome = Outcome::right;
  } else if (unsupported) {
    run.outcome = Outcome::unjudged;
  } else {
    run.outcome = stop_ && stop_->kind == FindingKind::timeout ? Outcome::hung : Outcome::wrong;
  }
}

}  // namespace gridmark
