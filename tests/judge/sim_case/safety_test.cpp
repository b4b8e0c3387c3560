#include "judge/sim_case/debug_findings.h"

#include <gmock/gmock.h>

namespace gridmark {
namespace {

using enum FindingKind;
using ::testing::ElementsAre;

std::vector<FindingKind> kinds_after(std::vector<Finding> optimised, std::vector<Finding> debug) {
  CaseRun run{.outcome = Outcome::right, .findings = std::move(optimised)};
  take_safety_from({.findings = std::move(debug)}, run);
  std::vector<FindingKind> kinds;
  for (const Finding& finding : run.findings) kinds.push_back(finding.kind);
  return kinds;
}

TEST(Safety, WhatTheOptimiserInventsDoesNotCount) {
  EXPECT_THAT(kinds_after({{race}, {out_of_bounds}, {uninitialized_read}, {api_error}}, {}), ElementsAre(api_error));
}

TEST(Safety, WhatTheOptimiserHidesCounts) {
  EXPECT_THAT(kinds_after({}, {{race}, {wrong_result}, {timeout}}), ElementsAre(race));
}

TEST(Safety, AMisalignedAccessCountsOnceFromEitherBuild) {
  EXPECT_THAT(kinds_after({{misaligned}}, {}), ElementsAre(misaligned));
  EXPECT_THAT(kinds_after({{misaligned}}, {{misaligned}}), ElementsAre(misaligned));
}

TEST(Safety, ASuspicionThatCannotBeConfirmedIsUnjudged) {
  EXPECT_THAT(kinds_after({{race}}, {unsupported_finding("this")}), ElementsAre(unsupported));
  EXPECT_THAT(kinds_after({}, {unsupported_finding("this")}), ElementsAre());
}

TEST(Safety, AReadThatLosesARaceIsNotASecondFault) {
  const Finding racing{.kind = race, .line = 4, .other_line = 7, .subject = "tile"};
  EXPECT_THAT(kinds_after({}, {racing, {.kind = uninitialized_read, .line = 7, .subject = "tile"}}), ElementsAre(race));
  EXPECT_THAT(kinds_after({}, {racing, {.kind = uninitialized_read, .line = 9, .subject = "tile"}}),
              ElementsAre(race, uninitialized_read));
}

TEST(Safety, AnUnwrittenReadIsAnErrorBesideWrongResults) {
  CaseRun run{.outcome = Outcome::wrong};
  take_safety_from({.findings = {{uninitialized_read, Severity::warning}}}, run);
  EXPECT_TRUE(has_error(run.findings));
}

}  // namespace
}  // namespace gridmark
