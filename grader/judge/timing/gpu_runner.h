#pragma once

#include "cuda/gpu/device_output.h"
#include "cuda/gpu/gpu_device.h"
#include "judge/case/case_runner.h"
#include "judge/timing/bench_context.h"

namespace gridmark::gpu {

/// The GPU's side of a run, for a submission, the reference or the baseline. The host code runs once, and its recorded
/// calls can then be replayed and timed.
class GpuRunner : public CaseRunner {
 public:
  GpuRunner(BenchContext& bench, const Assignment& assignment, const std::shared_ptr<Program>& program);

  Device& device() override { return device_; }
  /// Runs the case, and then `check_host_work`.
  void run_and_check(const Problem& problem, CaseArrays& arrays, bool is_large);
  /// Replays the calls from poisoned allocations and fresh variables. Throws Stopped if a kernel faults.
  double replay_ms();

 private:
  void start_watching() override;
  std::string stop_watching() override;
  /// While the result lives, what the program's kernels print goes into it.
  std::unique_ptr<DeviceOutput> capture_output(std::uint64_t bytes = 0) const;

  Stopwatch& stopwatch_;
  GpuDevice device_;
  std::unique_ptr<DeviceOutput> printed_;
};

}  // namespace gridmark::gpu
