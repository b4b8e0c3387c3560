// The GPU back end. It lives in a worker process of its own, because a kernel that faults or never ends takes the
// process's CUDA context with it.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "cuda/gpu/card_lock.h"
#include "cuda/gpu/driver.h"
#include "evidence/evidence.h"
#include "lab/lab_build.h"

namespace gridmark::gpu {

/// The builds that one case needs, each assembled for the card. Large and timed cases need the reference, or
/// else an oracle that takes samples.
struct CaseBuilds {
  Build submission;
  std::optional<Build> reference, baseline;
};

/// Called from another thread with the run of a case whose kernel does not end. It must end the process.
using OnOverdue = std::function<void(const CaseRun&)>;

struct GpuOptions {
  int cuda_major = 0;  ///< the toolkit's
  fs::path harness;    ///< the timing harness's kernels; empty for the copy in gridmark's own program
};

struct BenchContext;
class GpuCases;

/// Whatever touches the card holds the card's lock, because even making a context disturbs another process's timing.
class GpuBackend {
 public:
  /// Throws SetupError, saying what is missing, if there is no usable GPU.
  explicit GpuBackend(OnOverdue on_overdue, const GpuOptions& options = {});
  ~GpuBackend();

  const Card& card() const;
  /// Runs one case and, if it is timed, times it. Throws if gridmark or the GPU fails.
  CaseRun run(const Assignment& assignment, const CaseBuilds& builds, const Case& c);
  Peaks measure_peaks();
  /// Whether a fault has left the context unusable, so that the process must be replaced.
  bool spent() const { return spent_; }

 private:
  auto with_card(auto work);

  Driver driver_;
  CUdevice device_;
  CardLock lock_;
  std::unique_ptr<BenchContext> bench_;
  std::unique_ptr<GpuCases> cases_;
  bool spent_ = false;
};

}  // namespace gridmark::gpu
