// The warm-up and the stopping rule, as a pure function of the times so far.
#pragma once

#include <vector>

#include "evidence/evidence.h"

namespace gridmark::gpu {

/// One replay of the program that is being timed, and then one of the reference.
struct RoundTimes {
  double program_ms = 0, reference_ms = 0;
};

/// `times_ms` must not be empty.
TimeSample summarise(std::vector<double> times_ms);

class StoppingRule {
 public:
  /// `warm_ms` is how long kernels have just been running, which counts towards the warm-up.
  explicit StoppingRule(double warm_ms) : warm_ms_(warm_ms) {}

  void add(RoundTimes round);
  /// Whether both medians are stable, or a cap has been reached.
  bool done() const;
  /// Whether the reference's times scatter too much to grade by. Scatter in the program's times is not counted.
  bool noisy() const;

  TimeSample program() const { return summarise(program_ms_); }
  TimeSample reference() const { return summarise(reference_ms_); }

 private:
  double warm_ms_, sampled_ms_ = 0;
  int warm_rounds_ = 0;
  std::vector<double> program_ms_, reference_ms_;
};

}  // namespace gridmark::gpu
