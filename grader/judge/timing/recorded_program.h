#pragma once

#include <functional>

#include "cuda/gpu/gpu_device.h"
#include "judge/case/assignment.h"

namespace gridmark::gpu {

/// A submission, the reference or the baseline in one case: its host code runs once, and its calls are then replayed.
class RecordedProgram {
 public:
  using Compare = std::function<std::vector<Finding>()>;

  RecordedProgram(BenchContext& bench, std::shared_ptr<Program> program) : device(bench, std::move(program)) {}

  GpuDevice device;

  /// Sets the outcome, findings and output of `run`. `judge` is called if the function returns.
  void attempt(const Assignment& assignment, const std::vector<MemoryRange>& arguments, const Compare& compare,
               CaseRun& run);
  const Recording& recording() const { return recording_; }
  /// Replays the attempt from poisoned allocations and fresh variables. Throws Stopped if a kernel faults.
  double replay_ms(const ReplayOptions& options = {});

 private:
  Recording recording_;
};

}  // namespace gridmark::gpu
