#include "judge/gpu_case/large_case.h"

#include <gtest/gtest.h>

namespace gridmark::gpu {
namespace {

TimingStatus status_of(const CaseRun& run) { return run.timing.value_or(Timing{TimingStatus::measured}).status; }

TEST(Overdue, AnOrdinaryCaseHangsUnlessTheCardIsShared) {
  const Overdue overdue = submission_overdue(Case{}, {}, {});
  EXPECT_EQ(overdue.alone.outcome, Outcome::hung);
  EXPECT_TRUE(has_error(overdue.alone.findings));
  EXPECT_EQ(overdue.shared.outcome, Outcome::unjudged);
  EXPECT_FALSE(has_error(overdue.shared.findings));
}

TEST(Overdue, RightResultsStayRight) {
  const CaseRun right{.outcome = Outcome::right};
  const Case timed{.timed = true};
  const Overdue own = submission_overdue(timed, right, {});
  for (const CaseRun& run : {own.alone, own.shared, reference_overdue(timed, right).alone})
    EXPECT_EQ(run.outcome, Outcome::right);
  EXPECT_EQ(status_of(own.alone), TimingStatus::forfeited);
  EXPECT_EQ(status_of(own.shared), TimingStatus::not_measured);
  EXPECT_EQ(status_of(reference_overdue(timed, right).alone), TimingStatus::not_measured);
}

}  // namespace
}  // namespace gridmark::gpu
