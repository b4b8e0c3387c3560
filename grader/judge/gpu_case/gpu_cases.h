#pragma once

#include "judge/gpu_case/gpu_backend.h"
#include "judge/gpu_case/small_case.h"
#include "judge/timing/device_array_cache.h"

namespace gridmark::gpu {

/// Takes a case to the trials that it needs, and keeps what the next submission can use again.
class Referee {
 public:
  explicit Referee(Rig& rig) : rig_(rig), small_(rig), stages_(rig) {}

  CaseRun run(const Assignment& assignment, const Contenders& contenders, const Case& c);

 private:
  struct Reference {
    std::shared_ptr<Program> program;
    std::string fault;  ///< if the oracle disagrees with it
  };

  /// Holds it to the oracle the first time. Throws ReferenceFault.
  std::shared_ptr<Program> proven_reference(const Assignment& assignment, const Build& build, const Overdue& overdue);
  std::string disprove(const Assignment& assignment, const std::shared_ptr<Program>& program, const Overdue& overdue);
  CaseRun run_fitted(const Assignment& assignment, const Contenders& contenders, const Case& c, const CaseRun& before);

  Rig& rig_;
  std::shared_ptr<Program> submission_;
  std::map<std::pair<std::string, fs::path>, Reference> references_;  ///< by lab and build
  std::map<std::pair<fs::path, Values>, TimeSample> baseline_times_;
  SmallTrials small_;
  StageCache stages_;
};

}  // namespace gridmark::gpu
