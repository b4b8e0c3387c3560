#pragma once

#include "judge/timing/paired_timing.h"

namespace gridmark::gpu {

/// One submission's large or timed case: its results against the reference's, who made them, and how fast. With a null
/// reference, its results are sampled and it is timed alone.
class LargeCase {
 public:
  LargeCase(BenchContext& bench, const Assignment& assignment, const Case& c, DeviceArrays& arrays,
            std::shared_ptr<Program> reference);

  /// `before` is the oracle's verdict on a small case, which is timed here on random inputs. Throws ReferenceFailure.
  CaseRun run(std::shared_ptr<Program> submission, const CaseRun& before);
  /// For a `measured` run. Nothing if the baseline fails, or the card lets it down.
  std::optional<TimeSample> time_baseline(std::shared_ptr<Program> baseline, const CaseRun& measured);

 private:
  void stake(const CaseRun& run);
  /// Throws Stopped if they are not the submission's kernels that made the results.
  bool goes_through_host(RecordedProgram& recorded, const HostTraffic& traffic);
  /// Adds changed inputs to `run`. Throws Stopped if a replay is wrong.
  Timing time(RecordedProgram& recorded, CaseRun& run);

  BenchContext& bench_;
  const Assignment& assignment_;
  const Case& case_;
  PairedTiming paired_;
};

}  // namespace gridmark::gpu
