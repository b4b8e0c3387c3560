#include <gtest/gtest.h>

#include "score/score.h"

namespace gridmark {
namespace {

/// Two cases that are right in the simulator, at five points each.
class CaseVerdict : public ::testing::Test {
 protected:
  std::optional<double> points() const { return score(lab_, rubric_, evidence_).score; }

  Lab lab_{.functions = {{"f", {{"out", ElementType::float32, Role::output}}}}};
  Rubric rubric_{.cases = {{.name = "a"}, {.name = "b"}}, .criteria = {{.points = 10, .cases = {0, 1}}}};
  Evidence evidence_{.runs = {{.name = "a", .outcome = Outcome::right}, {.name = "b", .outcome = Outcome::right}}};
};

TEST_F(CaseVerdict, AHangOnTheGpuOverrulesTheSimulator) {
  EXPECT_EQ(points(), 10);
  evidence_.runs.push_back(
      {.name = "b", .backend = Backend::gpu, .outcome = Outcome::hung, .findings = {{.kind = FindingKind::timeout}}});
  EXPECT_EQ(points(), 5);
}

TEST_F(CaseVerdict, ATripThroughTheHostSharesTheVerdictOnHostWork) {
  evidence_.runs[0] = {.name = "a", .outcome = Outcome::wrong, .findings = {{.kind = FindingKind::forbidden}}};
  EXPECT_EQ(points(), 5);
  evidence_.runs[1].through_host = true;
  EXPECT_EQ(points(), 0);
}

}  // namespace
}  // namespace gridmark
