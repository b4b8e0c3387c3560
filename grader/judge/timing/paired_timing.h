#pragma once

#include "judge/timing/device_arrays.h"

namespace gridmark::gpu {

/// Runs a program and the reference in turns on the same arrays, with fresh inputs in each round, unless the calls of
/// either depend on what it reads back. The program goes first and the results are wiped last, so no answer is on the
/// card while the program runs. Without a reference, the program runs alone and samples of the oracle check it. Any
/// function here throws ReferenceFailure if the reference fails.
class PairedTiming : public CaseArrays {
 public:
  /// `reference` may be null if the problem can be sampled.
  PairedTiming(BenchContext& bench, const Assignment& assignment, const Case& c, DeviceArrays& arrays,
               std::shared_ptr<Program> reference);

  const Problem problem;
  /// What the watchdog reports if the program, or the reference, passes the time limit.
  Overdue program_overdue, reference_overdue;

  const std::vector<MemoryRange>& arguments() const override { return arrays_.arguments(); }
  /// These begin a round.
  void load() override { begin_round(0); }
  bool load_others() override;
  /// Ends a round: runs the reference on the same inputs, and compares the two results on the card.
  std::vector<Finding> compare() override;

  /// Times a program that has run here and was right, checking the results of every round. What the rounds show goes
  /// into the runner's facts. Nothing if a round was wrong or faulted.
  std::optional<Timing> time(GpuRunner& runner);

 private:
  /// Round 0 has the case's own inputs, on which the reference and every program are recorded.
  void begin_round(int round);
  bool reference_feeds_back() const { return arrays_.reference && arrays_.reference->recording.feeds_back(); }
  std::vector<Finding> compare_with_reference();
  void run_reference();
  void record_reference();

  BenchContext& bench_;
  const Assignment& assignment_;
  const Case& case_;
  DeviceArrays& arrays_;
  std::shared_ptr<Program> reference_;
  int comparisons_ = 0;
  bool is_timing_ = false;
  std::uint64_t seed_ = 0;
  double reference_ms_ = 0;  ///< of its last replay
};

/// Throws ReferenceFailure unless this run of the reference was right and had no error.
void require_sound_reference(const CaseRun& run);

}  // namespace gridmark::gpu
