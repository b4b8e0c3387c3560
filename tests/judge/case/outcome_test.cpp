#include "judge/case/outcome.h"

#include <gtest/gtest.h>

#include <future>

namespace gridmark::gpu {
namespace {

using namespace std::chrono_literals;

TimingStatus status_of(const CaseRun& run) { return run.timing.value_or(Timing{TimingStatus::measured}).status; }

TEST(Overdue, AnOrdinaryCaseHangsUnlessTheCardIsShared) {
  const Overdue overdue = submission_overdue({}, Case{}, {});
  EXPECT_EQ(overdue.alone.outcome, Outcome::hung);
  EXPECT_TRUE(has_error(overdue.alone.findings));
  EXPECT_EQ(overdue.shared.outcome, Outcome::unjudged);
  EXPECT_FALSE(has_error(overdue.shared.findings));
}

TEST(Overdue, AHeavyCaseIsOnlyTooSlow) {
  const CaseRun run = submission_overdue({}, {.large = true, .timed = true}, {}).alone;
  EXPECT_EQ(run.outcome, Outcome::too_slow);
  EXPECT_TRUE(run.findings.empty());
  EXPECT_EQ(status_of(run), TimingStatus::forfeited);
}

TEST(Overdue, RightResultsStayRight) {
  const CaseRun right{.outcome = Outcome::right};
  const Case timed{.timed = true};
  const Overdue own = submission_overdue(right, timed, {});
  for (const CaseRun& run : {own.alone, own.shared, reference_overdue(right, timed).alone})
    EXPECT_EQ(run.outcome, Outcome::right);
  EXPECT_EQ(status_of(own.alone), TimingStatus::forfeited);
  EXPECT_EQ(status_of(own.shared), TimingStatus::not_measured);
  EXPECT_EQ(status_of(reference_overdue(right, timed).alone), TimingStatus::not_measured);
}

TEST(Watchdog, CountsOnlyChargedTimeAndAsksWhoseFaultItIs) {
  for (const bool shared : {false, true}) {
    std::promise<std::string> words;
    std::future<std::string> heard = words.get_future();
    Watchdog watchdog([&] { return shared; }, [&](const CaseRun& run) { words.set_value(run.name); });
    watchdog.arm(30ms, {{.name = "alone"}, {.name = "shared"}});
    ASSERT_EQ(heard.wait_for(200ms), std::future_status::timeout);
    const Watchdog::Charge charge(watchdog);
    ASSERT_EQ(heard.wait_for(60s), std::future_status::ready);
    EXPECT_EQ(heard.get(), shared ? "shared" : "alone");
  }
}

}  // namespace
}  // namespace gridmark::gpu
