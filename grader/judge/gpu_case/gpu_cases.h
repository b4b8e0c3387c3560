#pragma once

#include "judge/gpu_case/gpu_backend.h"
#include "judge/gpu_case/small_case.h"
#include "judge/timing/device_array_cache.h"

namespace gridmark::gpu {

/// Takes a case to the trials that it needs, and keeps what the next submission can use again.
class GpuCases {
 public:
  explicit GpuCases(BenchContext& bench) : bench_(bench), small_(bench), array_cache_(bench) {}

  CaseRun run(const Assignment& assignment, const CaseBuilds& builds, const Case& c);

 private:
  struct Reference {
    std::shared_ptr<Program> program;
    std::string failure;  ///< if the oracle disagrees with it
  };

  /// Holds it to the oracle the first time. Throws ReferenceFailure.
  std::shared_ptr<Program> proven_reference(const Assignment& assignment, const Build& build, const Overdue& overdue);
  std::string disprove(const Assignment& assignment, const std::shared_ptr<Program>& program, const Overdue& overdue);
  CaseRun run_fitted(const Assignment& assignment, const CaseBuilds& builds, const Case& c, const CaseRun& before);

  BenchContext& bench_;
  std::shared_ptr<Program> submission_;
  std::map<std::pair<std::string, fs::path>, Reference> references_;  ///< by lab and build
  std::map<std::pair<fs::path, Values>, TimeSample> baseline_times_;
  SmallCases small_;
  DeviceArrayCache array_cache_;
};

}  // namespace gridmark::gpu
