#include "judge/gpu_case/gpu_cases.h"

#include "judge/gpu_case/large_case.h"
#include "lab/sampling.h"
#include "support/errors.h"

namespace gridmark::gpu {
namespace {

/// A case that runs out of memory is tried again at smaller sizes, down to the free memory divided by this.
constexpr std::uint64_t kLargestDivisor = 8;
/// The size limit of the cache of the oracle's answers.
constexpr std::uint64_t kMostAnswerBytes = 128 << 20;

}  // namespace

CaseRun GpuCases::run(const Assignment& assignment, const CaseBuilds& builds, const Case& c) {
  try {
    if (!submission_ || submission_->build().folder != builds.submission.folder) {
      submission_.reset();
      submission_ = std::make_shared<Program>(bench_.context, builds.submission);
    }
  } catch (const Unsupported& unsupported) {
    return decide_outcome(c, Backend::gpu, {.stop = unsupported_finding(unsupported.what())});
  }

  bench_.contention.keep_informed();
  std::optional<CaseRun> right;
  if (!c.large) {
    right = run_small(assignment, submission_, c, submission_overdue(c, {}, assignment.rubric.limits));
    if (!c.timed || right->outcome != Outcome::right) return *right;
  }
  if (!builds.reference && sample_count({assignment.lab, assignment.oracle, c, c.values}) == 0)
    return excused(c, right, "there is no reference to time it against");
  try {
    return run_large(assignment, builds, c, right);
  } catch (const ReferenceFailure& failure) {
    array_cache_.clear();
    return excused(c, right, failure.what());
  }
}

const Expectation& GpuCases::expectation(const Assignment& assignment, const Problem& problem, std::uint64_t seed) {
  const std::tuple key{&assignment.oracle.functions(), problem.labels.function, problem.values, problem.labels.start,
                       seed};
  if (const auto found = answers_.find(key); found != answers_.end()) return found->second.expectation;
  if (answer_bytes_ > kMostAnswerBytes) {
    answers_.clear();
    answer_bytes_ = 0;
  }
  answer_bytes_ += problem.total_bytes();
  return answers_.emplace(key, Answer{assignment.oracle, {problem, seed}}).first->second.expectation;
}

CaseRun GpuCases::run_small(const Assignment& assignment, const std::shared_ptr<Program>& program, const Case& c,
                            const Overdue& overdue) {
  const Problem problem(assignment.lab, assignment.oracle, c, c.values);
  const Expectation& expected = expectation(assignment, problem, case_seed(assignment.rubric.seed, c.name, 0));
  bench_.arm(assignment.rubric.limits.gpu_seconds, overdue);
  GpuRunner runner(bench_, assignment, program);
  runner.facts.trivial = expected.is_trivial(problem);
  OracleArrays arrays(runner.device(), assignment.rubric, c, problem, expected);
  runner.run_and_check(problem, arrays, false);
  return decide_outcome(c, Backend::gpu, runner.facts);
}

std::shared_ptr<Program> GpuCases::checked_reference(const Assignment& assignment, const Build& build,
                                                     const Overdue& overdue) {
  const std::pair key{assignment.lab.id, build.folder};
  if (!references_.contains(key)) {
    Reference reference{std::make_shared<Program>(bench_.context, build)};
    try {
      for (const Case& c : assignment.rubric.cases) {
        if (!c.large && c.values == c.sim_values)
          require_sound_reference(run_small(assignment, reference.program, c, overdue));
      }
    } catch (const ReferenceFailure&) {
      reference.failure = std::current_exception();
    }
    references_.emplace(key, reference);
  }
  const Reference& reference = references_.at(key);
  if (reference.failure) std::rethrow_exception(reference.failure);
  return reference.program;
}

CaseRun GpuCases::run_large(const Assignment& assignment, const CaseBuilds& builds, const Case& c,
                            const std::optional<CaseRun>& right) {
  const std::shared_ptr<Program> reference =
      builds.reference ? checked_reference(assignment, *builds.reference, reference_overdue(c, right)) : nullptr;
  for (std::uint64_t divisor = 1;; divisor *= 2) {
    try {
      PairedTiming paired(bench_, assignment, c, array_cache_.arrays_for(assignment, builds.reference, c, divisor),
                          reference);
      CaseRun run = run_large_case(bench_, assignment, c, paired, submission_, right);
      if (builds.baseline && run.timing && run.timing->status == TimingStatus::measured)
        run.timing->baseline = baseline_time(assignment, *builds.baseline, paired, run);
      return run;
    } catch (const DriverError& error) {
      if (error.result != CUDA_ERROR_OUT_OF_MEMORY || divisor == kLargestDivisor) throw;
      array_cache_.clear();
    }
  }
}

TimeSample GpuCases::baseline_time(const Assignment& assignment, const Build& baseline, PairedTiming& paired,
                                   const CaseRun& measured) {
  TimeSample& sample = baseline_times_[{baseline.folder, measured.name, paired.problem.values}];
  if (sample.runs > 0) return sample;
  // If the baseline passes the time limit, the submission keeps the run that it has.
  paired.program_overdue = paired.reference_overdue = {measured, measured};
  GpuRunner runner(bench_, assignment, std::make_shared<Program>(bench_.context, baseline));
  runner.run(paired.problem, paired);
  if (!runner.facts.is_right() || !runner.recording.complete()) return sample;
  const std::optional<Timing> timing = paired.time(runner);
  if (timing && timing->status == TimingStatus::measured) sample = timing->submission;
  return sample;
}

}  // namespace gridmark::gpu
