#include "judge/gpu_case/gpu_cases.h"

#include "judge/case/outcome.h"
#include "judge/gpu_case/large_case.h"
#include "lab/sampling.h"
#include "support/errors.h"

namespace gridmark::gpu {
namespace {

/// A case that runs out of memory is tried again at smaller sizes, down to this share of what is free.
constexpr std::uint64_t kMostCaution = 8;

std::chrono::seconds limit_of(const Assignment& assignment) {
  return std::chrono::seconds(assignment.rubric.limits.gpu_seconds);
}

}  // namespace

CaseRun GpuCases::run(const Assignment& assignment, const CaseBuilds& builds, const Case& c) {
  CaseRun run{.name = c.name, .backend = Backend::gpu};
  try {
    if (!submission_ || submission_->build().folder != builds.submission.folder) {
      submission_.reset();
      submission_ = std::make_shared<Program>(bench_.context, builds.submission);
    }
  } catch (const Unsupported& unsupported) {
    run.outcome = Outcome::unjudged;
    run.findings = {unsupported_finding(unsupported.what())};
    return run;
  }

  bench_.contention.keep_informed();
  if (!c.large) {
    bench_.watchdog.arm(limit_of(assignment), submission_overdue(run, c, assignment.rubric.limits));
    run = small_.run(assignment, submission_, c);
    if (!c.timed || run.outcome != Outcome::right) return run;
  }
  if (!builds.reference && sample_count({assignment.lab, assignment.oracle, c.values, {}}) == 0) {
    if (c.timed) run.timing = Timing{TimingStatus::not_measured, "there is no reference to time it against"};
    return run;
  }
  try {
    return run_fitted(assignment, builds, c, run);
  } catch (const ReferenceFailure& failure) {
    array_cache_.clear();
    return excused(run, c, failure.what());
  }
}

CaseRun GpuCases::run_fitted(const Assignment& assignment, const CaseBuilds& builds, const Case& c,
                             const CaseRun& before) {
  const std::optional<Build>& reference = builds.reference;
  const std::optional<Build>& baseline = builds.baseline;
  const std::shared_ptr<Program> proven =
      reference ? proven_reference(assignment, *reference, reference_overdue(before, c)) : nullptr;
  for (std::uint64_t caution = 1;; caution *= 2) {
    try {
      DeviceArrays& arrays = array_cache_.arrays_for(assignment, reference, c, caution);
      LargeCase trial(bench_, assignment, c, arrays, proven);
      CaseRun run = trial.run(submission_, before);
      if (!baseline || !run.timing || run.timing->status != TimingStatus::measured) return run;

      const std::pair key{baseline->folder, arrays.values()};
      if (!baseline_times_.contains(key)) {
        const auto sample = trial.time_baseline(std::make_shared<Program>(bench_.context, *baseline), run);
        if (!sample) return run;
        baseline_times_[key] = *sample;
      }
      run.timing->baseline = baseline_times_[key];
      return run;
    } catch (const DriverError& error) {
      if (error.result != CUDA_ERROR_OUT_OF_MEMORY || caution == kMostCaution) throw;
      array_cache_.clear();
    }
  }
}

std::shared_ptr<Program> GpuCases::proven_reference(const Assignment& assignment, const Build& build,
                                                    const Overdue& overdue) {
  const std::pair key{assignment.lab.id, build.folder};
  if (!references_.contains(key)) {
    const auto program = std::make_shared<Program>(bench_.context, build);
    references_.emplace(key, Reference{program, disprove(assignment, program, overdue)});
  }
  const Reference& reference = references_.at(key);
  if (!reference.failure.empty()) throw ReferenceFailure(reference.failure);
  return reference.program;
}

std::string GpuCases::disprove(const Assignment& assignment, const std::shared_ptr<Program>& program,
                               const Overdue& overdue) {
  for (const Case& c : assignment.rubric.cases) {
    if (c.large || c.values != c.sim_values) continue;
    bench_.watchdog.arm(limit_of(assignment), overdue);
    const CaseRun run = small_.run(assignment, program, c);
    for (const Finding& finding : run.findings) {
      if (finding.severity != Severity::warning) return "fails on " + c.name + ": " + finding.message;
    }
    if (run.outcome != Outcome::right) return "is too slow on " + c.name;
  }
  return {};
}

}  // namespace gridmark::gpu
