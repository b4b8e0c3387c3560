#include "judge/timing/stopping_rule.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace gridmark::gpu {
namespace {

constexpr double kWarmUpMs = 5;
constexpr int kMostWarmUpRounds = 10;

/// Long rounds average over disturbances by themselves, so fewer of them will do.
constexpr int kFewestRounds = 9, kFewestLongRounds = 3;
constexpr double kLongRoundsMs = 60;

constexpr int kMostRounds = 61;
constexpr double kMostMs = 2000;
/// A program whose first rounds take this long gets no more of them.
constexpr double kMostMsForFewest = 6000;

constexpr double kStableError = 0.0025;
constexpr double kNoisyError = 0.02;

double quantile(const std::vector<double>& sorted, double share) {
  const double place = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)], place - static_cast<double>(below));
}

/// About the relative standard error of the median.
double error_of(const TimeSample& sample) { return sample.spread / std::sqrt(sample.runs); }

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

TimeSample summarise(std::vector<double> times_ms) {
  std::ranges::sort(times_ms);
  const double median = quantile(times_ms, 0.5);
  const double range = quantile(times_ms, 0.75) - quantile(times_ms, 0.25);
  return {median, median > 0 ? range / median : 0, static_cast<int>(times_ms.size())};
}

void StoppingRule::add(RoundTimes round) {
  const double both_ms = round.program_ms + round.reference_ms;
  if (warm_ms_ < kWarmUpMs && warm_rounds_ < kMostWarmUpRounds) {
    warm_ms_ += both_ms;
    ++warm_rounds_;
    return;
  }
  sampled_ms_ += both_ms;
  program_ms_.push_back(round.program_ms);
  reference_ms_.push_back(round.reference_ms);
}

bool StoppingRule::done() const {
  const auto rounds = static_cast<int>(program_ms_.size());
  if (rounds >= kMostRounds || sampled_ms_ >= (rounds >= kFewestLongRounds ? kMostMs : kMostMsForFewest)) return true;
  if (rounds < (sampled_ms_ >= kLongRoundsMs ? kFewestLongRounds : kFewestRounds)) return false;
  return std::max(error_of(program()), error_of(reference())) <= kStableError;
}

bool StoppingRule::noisy() const { return error_of(reference()) > kNoisyError; }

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
