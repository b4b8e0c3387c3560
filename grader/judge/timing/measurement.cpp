#include "judge/timing/measurement.h"

#include <fmt/format.h>

namespace gridmark::gpu {
namespace {

using namespace std::chrono_literals;

constexpr double kMsBetweenProbes = 100;

Timing measure_once(const TimedRounds& rounds, double warm_ms) {
  const auto shared = [] { return Timing{TimingStatus::not_measured, "another process is using the GPU"}; };
  if (rounds.is_shared()) return shared();
  StoppingRule rule(warm_ms);
  for (double unprobed_ms = 0; !rule.done();) {
    const RoundTimes round = rounds.run_round();
    rule.add(round);
    unprobed_ms += round.program_ms + round.reference_ms;
    if (unprobed_ms < kMsBetweenProbes && !rule.done()) continue;
    if (rounds.is_shared()) return shared();
    unprobed_ms = 0;
  }
  if (rule.noisy()) {
    return {TimingStatus::not_measured,
            fmt::format("the GPU is noisy: the reference's times spread by {:.0f}%", 100 * rule.reference().spread)};
  }
  return {TimingStatus::measured, {}, rule.program(), rule.reference()};
}

}  // namespace

Timing measure(const TimedRounds& rounds, double warm_ms) {
  Timing timing = measure_once(rounds, warm_ms);
  for (const std::chrono::milliseconds pause : {200ms, 800ms}) {
    if (timing.status == TimingStatus::measured) break;
    rounds.pause(pause);
    timing = measure_once(rounds, 0);
  }
  return timing;
}

}  // namespace gridmark::gpu
