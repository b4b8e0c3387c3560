// The GPU back end. It lives in a worker process of its own, because a kernel that faults or never ends takes the
// process's CUDA context with it.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "cuda/compile/builder.h"
#include "evidence/card.h"
#include "evidence/evidence.h"
#include "judge/case/assignment.h"

namespace gridmark::gpu {

/// The builds that one case needs, each assembled for the card. Large and timed cases need the reference, or
/// else an oracle that takes samples.
struct CaseBuilds {
  Build submission;
  std::optional<Build> reference, baseline;
};

/// Called from another thread with the run of a case whose kernel does not end. It must end the process.
using OnOverdue = std::function<void(const CaseRun&)>;

/// What the toolkit in use means for the driver.
struct GpuOptions {
  int cuda_major = 0;  ///< the toolkit's
  fs::path harness;    ///< the timing harness's kernels; empty for the copy in gridmark's own program
};

class GpuBackend {
 public:
  /// Throws SetupError, saying what is missing, if there is no usable GPU.
  explicit GpuBackend(OnOverdue on_overdue, const GpuOptions& options = {});
  GpuBackend(const GpuBackend&) = delete;
  GpuBackend& operator=(const GpuBackend&) = delete;
  ~GpuBackend();

  const Card& card() const;
  /// Runs one case and, if it is timed, times it. Throws if gridmark or the GPU fails.
  CaseRun run(const Assignment& assignment, const CaseBuilds& builds, const Case& c);
  Peaks measure_peaks();
  /// Whether a fault has left the context unusable, so that the process must be replaced.
  bool spent() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace gridmark::gpu
