// Decides how many rounds to time: the warm-up, when the medians are stable, and when to try again on a busy card.
#pragma once

#include <chrono>
#include <functional>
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

/// What a measurement needs of the card.
struct TimedRounds {
  std::function<RoundTimes()> run_round;
  std::function<bool()> is_shared;
  std::function<void(std::chrono::milliseconds)> pause;
};

/// Samples until the times are stable. On a shared or noisy card it pauses and tries again, and in the end gives the
/// reason instead of times. Leaves the baseline's time unset.
Timing measure(const TimedRounds& rounds, double warm_ms);

}  // namespace gridmark::gpu
