#include <gtest/gtest.h>

#include "judge/sim_case/debug_findings.h"

namespace gridmark {
namespace {

using enum FindingKind;

TEST(DebugFindings, OfEveryKindOfSafetyCount) {
  for (const FindingKind kind : {out_of_bounds, misaligned, barrier_divergence, race, uninitialized_read}) {
    CaseRun run{.outcome = Outcome::right};
    take_safety_from({.findings = {{kind}}}, run);
    EXPECT_TRUE(has_error(run.findings)) << name_of(kind);
  }
}

TEST(DebugFindings, KeepAnUnwrittenReadBesideAHarmlessRace) {
  CaseRun run{.outcome = Outcome::wrong};
  take_safety_from(
      {.findings = {{.kind = race, .severity = Severity::warning, .line = 7}, {.kind = uninitialized_read, .line = 7}}},
      run);
  ASSERT_EQ(run.findings.size(), 2);
  EXPECT_EQ(run.findings[1].kind, uninitialized_read);
}

}  // namespace
}  // namespace gridmark
