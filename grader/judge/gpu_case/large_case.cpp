#include "judge/gpu_case/large_case.h"

#include <fmt/format.h>

namespace gridmark::gpu {
namespace {

CaseRun cut_short(const Case& c, const std::optional<CaseRun>& right, const RunFacts& facts) {
  const CaseRun run = decide_outcome(c, Backend::gpu, facts);
  return right ? with_timing_from(*right, run) : run;
}

}  // namespace

CaseRun excused(const Case& c, const std::optional<CaseRun>& right, const std::string& why) {
  return cut_short(c, right, {.internal_error = why});
}

Overdue submission_overdue(const Case& c, const std::optional<CaseRun>& right, const Limits& limits) {
  const Finding timeout{
      .kind = FindingKind::timeout,
      .message = fmt::format("its kernels were still running at the GPU's limit of {} s", limits.gpu_seconds),
      .help = "look for a loop that never ends, or for a thread that waits for another block"};
  return {cut_short(c, right, {.stop = timeout}),
          excused(c, right, "the time limit passed while another process was using the GPU")};
}

Overdue reference_overdue(const Case& c, const std::optional<CaseRun>& right) {
  return {excused(c, right, "the reference passes the time limit on this GPU; raise gpu_seconds in the rubric"),
          excused(c, right, "the reference passed the time limit while another process was using the GPU")};
}

CaseRun run_large_case(BenchContext& bench, const Assignment& assignment, const Case& c, PairedTiming& paired,
                       const std::shared_ptr<Program>& submission, const std::optional<CaseRun>& right) {
  const std::string size = paired.problem.function.size_name(paired.problem.values);
  const std::string resized_to = size == paired.problem.function.size_name(c.values) ? "" : size;
  const auto prepare_overdue = [&](const std::optional<CaseRun>& known) {
    paired.program_overdue = submission_overdue(c, known, assignment.rubric.limits);
    paired.reference_overdue = reference_overdue(c, known);
    for (Overdue* overdue : {&paired.program_overdue, &paired.reference_overdue})
      overdue->alone.resized_to = overdue->shared.resized_to = resized_to;
  };

  prepare_overdue(right);
  GpuRunner runner(bench, assignment, submission);
  runner.run_and_check(paired.problem, paired, true);
  CaseRun run = decide_outcome(c, Backend::gpu, runner.facts);

  if (run.outcome == Outcome::right && c.timed) {
    if (runner.facts.needs_host) {
      run.timing = {TimingStatus::forfeited,
                    "whole arrays pass through the host, so its kernels cannot be timed on their own"};
    } else if (!runner.recording.complete()) {
      run.timing = {TimingStatus::forfeited, "it copies too much to or from the host for its calls to be replayed"};
    } else {
      prepare_overdue(right.value_or(run));
      const std::optional<Timing> timing = paired.time(runner);
      run = decide_outcome(c, Backend::gpu, runner.facts);
      run.timing = timing;
    }
  }
  run.resized_to = resized_to;
  return right ? with_timing_from(*right, run) : run;
}

}  // namespace gridmark::gpu
