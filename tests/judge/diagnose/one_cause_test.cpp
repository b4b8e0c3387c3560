#include "judge/diagnose/one_cause.h"

#include <gmock/gmock.h>

namespace gridmark::testing {
namespace {

SeenFinding seen_on(FindingKind kind, int line, const char* subject, std::set<std::string> cases, int other_line = 0,
                    const char* help = "") {
  return {{.kind = kind, .line = line, .other_line = other_line, .subject = subject, .help = help}, std::move(cases)};
}

TEST(OneCause, JoinsLinesAndBuffersAndMarksTheEffects) {
  using enum FindingKind;
  const std::vector<Finding> findings =
      one_for_each_cause({seen_on(out_of_bounds, 8, "u", {"a", "b"}), seen_on(out_of_bounds, 8, "scratch", {"c"}),
                          seen_on(out_of_bounds, 9, "u", {"a"}), seen_on(uninitialized_read, 15, "tile", {"a", "c"}),
                          seen_on(uninitialized_read, 7, "scratch", {"c"}), seen_on(wrong_result, 16, "u", {"c"})});
  ASSERT_EQ(findings.size(), 3);
  EXPECT_EQ(findings[0].cases, 3);
  ASSERT_EQ(findings[0].related.size(), 1);
  EXPECT_EQ(findings[0].related[0].line, 9);
  EXPECT_FALSE(findings[0].follows);
  EXPECT_TRUE(findings[1].follows);
  EXPECT_TRUE(findings[2].follows);
}

TEST(OneCause, KeepsApartWhatHasItsOwnCasesOrNeedsAnotherFix) {
  using enum FindingKind;
  const std::vector<Finding> findings =
      one_for_each_cause({seen_on(out_of_bounds, 3, "a", {"x"}), seen_on(out_of_bounds, 20, "c", {"y"}),
                          seen_on(race, 8, "left", {"x", "z"}, 11, "a barrier"),
                          seen_on(race, 30, "total", {"z"}, 30, "an atomic"), seen_on(wrong_result, 20, "c", {"w"})});
  ASSERT_EQ(findings.size(), 5);
  for (const Finding& finding : findings) EXPECT_FALSE(finding.follows) << finding.line;
}

TEST(Attribution, NeedsTheErrorThatWouldProveTheSuspect) {
  using enum FindingKind;
  const std::vector<Suspect> suspects{
      {.line = 4, .cause = "guard", .kinds = {out_of_bounds}, .access_lines = {5}, .arrays = {"a", "hidden"}},
      {.line = 6, .cause = "return", .kinds = {uninitialized_read}, .companion = barrier_divergence},
      {.line = 7, .cause = "gaps", .kinds = {wrong_result}, .symptoms = {Symptom::gaps_unwritten}}};
  std::vector<SeenFinding> findings{seen_on(out_of_bounds, 5, "a", {"x"}),
                                    seen_on(out_of_bounds, 9, "a", {"x"}),
                                    seen_on(out_of_bounds, 5, "tile", {"x"}),
                                    seen_on(uninitialized_read, 9, "t", {"x"}),
                                    seen_on(uninitialized_read, 9, "s", {"x", "y"}),
                                    seen_on(barrier_divergence, 8, "", {"x"}),
                                    seen_on(wrong_result, 9, "c", {"x"}),
                                    seen_on(out_of_bounds, 5, "hidden", {"h"})};
  findings.back().finding.is_redacted = true;
  attribute_causes(suspects, findings);
  std::vector<std::string> causes;
  causes.reserve(findings.size());
  for (const SeenFinding& seen : findings) causes.push_back(seen.finding.cause);
  EXPECT_THAT(causes, ::testing::ElementsAre("guard", "", "", "return", "", "", "", ""));
}

}  // namespace
}  // namespace gridmark::testing
