#pragma once

#include "cuda/gpu/watchdog.h"
#include "judge/timing/device_arrays.h"
#include "judge/timing/stopping_rule.h"

namespace gridmark::gpu {

/// Runs a contender against the reference on one stage, in rounds. Each round has fresh inputs. The contender goes
/// first and the answers are wiped last, so none is on the card while the contender runs. Without a reference,
/// the contender runs alone, and samples of the oracle judge it.
///
/// Anything here throws ReferenceFailure if the reference fails.
class PairedTiming {
 public:
  struct Round {
    RoundTimes times;
    std::vector<Finding> findings;
  };

  /// `reference` may be null if the problem can be sampled.
  PairedTiming(BenchContext& bench, const Assignment& assignment, const Case& c, DeviceArrays& arrays,
               std::shared_ptr<Program> reference);

  const Problem problem;

  /// What the watchdog reports from now on, if the one or the other passes the time limit.
  void stake(Overdue timed, Overdue reference);
  /// The round in which the contender's host code runs. Sets the outcome, findings and output of `run`.
  void attempt(RecordedProgram& timed, CaseRun& run);
  /// Throws Stopped if the contender faults.
  Round replay(RecordedProgram& timed, const ReplayOptions& options = {});
  /// Of its last run; 0 if that was not timed.
  double reference_ms() const { return reference_ms_; }
  bool has_reference() const { return reference_ != nullptr; }

 private:
  void begin_round();
  std::vector<Finding> compare();
  std::vector<Finding> compare_with_reference();
  std::vector<Finding> compare_with_samples() const;
  void run_reference();
  void record_reference();

  BenchContext& bench_;
  const Assignment& assignment_;
  const Case& case_;
  DeviceArrays& case_arrays_;
  std::shared_ptr<Program> reference_;
  Overdue timed_overdue_, reference_overdue_;
  int rounds_ = 0;
  std::uint64_t seed_ = 0;
  double reference_ms_ = 0;
};

}  // namespace gridmark::gpu
