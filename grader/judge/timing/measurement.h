#pragma once

#include <chrono>
#include <functional>

#include "judge/timing/stopping_rule.h"

namespace gridmark::gpu {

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
