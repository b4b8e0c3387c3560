#include "judge/timing/stopping_rule.h"

#include <gmock/gmock.h>

namespace gridmark::gpu {
namespace {

using Times = std::function<RoundTimes(int round)>;

StoppingRule sampled(const Times& times, double warm_ms = 100) {
  StoppingRule rule(warm_ms);
  for (int round = 0; !rule.done(); ++round) rule.add(times(round));
  return rule;
}

double scattered(int round) { return 1 + round % 4; }

TEST(Summarise, GivesTheMedianAndInterquartileRange) {
  const TimeSample sample = summarise({100, 2, 1, 4, 3});
  EXPECT_EQ(sample.median_ms, 3);
  EXPECT_DOUBLE_EQ(sample.spread, 2.0 / 3);
  EXPECT_EQ(sample.runs, 5);
  EXPECT_EQ(summarise({7}).spread, 0);
}

TEST(StoppingRule, StableTimesNeedFewRoundsAndLongOnesFewer) {
  EXPECT_EQ(sampled([](int) { return RoundTimes{0.2, 0.2}; }).program().runs, 9);
  EXPECT_EQ(sampled([](int) { return RoundTimes{16, 16}; }).program().runs, 3);
  EXPECT_EQ(sampled([](int) { return RoundTimes{9000, 16}; }).program().runs, 1);
}

TEST(StoppingRule, DropsRoundsUntilTheCardIsWarm) {
  const Times slow_start = [](int round) { return RoundTimes{round == 0 ? 9000.0 : 16.0, 16}; };
  EXPECT_EQ(sampled(slow_start, 0).program().median_ms, 16);
  EXPECT_EQ(sampled(slow_start, 100).program().median_ms, 9000);
}

TEST(StoppingRule, GoesOnPastAnOutlier) {
  const StoppingRule rule = sampled([](int round) { return RoundTimes{round == 1 ? 30.0 : 16.0, 16}; });
  EXPECT_GT(rule.program().runs, 3);
  EXPECT_EQ(rule.program().median_ms, 16);
}

TEST(StoppingRule, OnlyTheReferencesScatterIsNoise) {
  const StoppingRule own = sampled([](int round) { return RoundTimes{scattered(round), 1}; });
  EXPECT_EQ(own.program().runs, 61);
  EXPECT_FALSE(own.noisy());
  EXPECT_TRUE(sampled([](int round) { return RoundTimes{1, scattered(round)}; }).noisy());
}

/// A card whose behaviour depends on how many rounds and pauses there have been.
struct ScriptedCard {
  int rounds = 0, pauses = 0;

  Timing measure(const std::function<RoundTimes()>& times, const std::function<bool()>& shared) {
    const auto run_round = [&] {
      ++rounds;
      return times();
    };
    return gpu::measure({run_round, shared, [&](std::chrono::milliseconds) { ++pauses; }}, 100);
  }
};

TEST(Measure, DiscardsTimesFromWhileANeighbourWasThere) {
  ScriptedCard card;
  const Timing timing = card.measure(
      [&] {
        return RoundTimes{card.pauses == 0 ? 8.0 : 2.0, 1};
      },
      [&] { return card.rounds > 0 && card.pauses == 0; });
  EXPECT_EQ(timing.status, TimingStatus::measured);
  EXPECT_EQ(timing.submission.median_ms, 2);
}

TEST(Measure, GivesUpOnASharedCard) {
  ScriptedCard card;
  const Timing timing = card.measure([] { return RoundTimes{1, 1}; }, [] { return true; });
  EXPECT_EQ(timing.status, TimingStatus::not_measured);
  EXPECT_THAT(timing.reason, ::testing::HasSubstr("another process"));
  EXPECT_EQ(card.pauses, 2);
}

TEST(Measure, GivesUpOnANoisyCard) {
  ScriptedCard card;
  const Timing timing = card.measure([&] { return RoundTimes{1, scattered(card.rounds)}; }, [] { return false; });
  EXPECT_EQ(timing.status, TimingStatus::not_measured);
  EXPECT_THAT(timing.reason, ::testing::HasSubstr("noisy"));
}

}  // namespace
}  // namespace gridmark::gpu
