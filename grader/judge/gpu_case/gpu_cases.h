#pragma once

#include <map>

#include "judge/gpu_case/gpu_backend.h"
#include "judge/timing/device_array_cache.h"
#include "judge/timing/paired_timing.h"

namespace gridmark::gpu {

/// Runs cases on the GPU. A small case is compared with the oracle, a large one with the reference, and a small one
/// that is timed runs both ways. It keeps what the next submission can use again.
class GpuCases {
 public:
  explicit GpuCases(BenchContext& bench) : bench_(bench), array_cache_(bench) {}

  CaseRun run(const Assignment& assignment, const CaseBuilds& builds, const Case& c);

 private:
  struct Reference {
    std::shared_ptr<Program> program;
    std::exception_ptr failure;  ///< set if it is wrong on a small case
  };
  struct Answer {
    OracleLibrary oracle;  ///< kept loaded, because its address is part of the key
    Expectation expectation;
  };

  const Expectation& expectation(const Assignment& assignment, const Problem& problem, std::uint64_t seed);
  CaseRun run_small(const Assignment& assignment, const std::shared_ptr<Program>& program, const Case& c,
                    const Overdue& overdue);
  /// Checks the reference on the small cases the first time that it is used. Throws ReferenceFailure.
  std::shared_ptr<Program> checked_reference(const Assignment& assignment, const Build& build, const Overdue& overdue);
  /// At a smaller size, if the card has too little memory free. `right` is the run of a small case that is now timed.
  CaseRun run_large(const Assignment& assignment, const CaseBuilds& builds, const Case& c,
                    const std::optional<CaseRun>& right);
  /// Times the baseline once for each size. The sample has no runs if the baseline fails or the card is busy.
  TimeSample baseline_time(const Assignment& assignment, const Build& baseline, PairedTiming& paired,
                           const CaseRun& measured);

  BenchContext& bench_;
  std::shared_ptr<Program> submission_;
  std::map<std::pair<std::string, fs::path>, Reference> references_;                ///< by lab and build
  std::map<std::tuple<fs::path, std::string, Values>, TimeSample> baseline_times_;  ///< by build, case and size
  std::map<std::tuple<const oracle::Oracle*, std::string, Values, std::string, std::uint64_t>, Answer> answers_;
  std::uint64_t answer_bytes_ = 0;
  DeviceArrayCache array_cache_;
};

}  // namespace gridmark::gpu
