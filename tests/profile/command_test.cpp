// `gridmark profile` as a user runs it, mostly on the examples of `gridmark explain`.
#include "common/program.h"
#include "profile/advice.h"
#include "support/text.h"

namespace gridmark::testing {
namespace {

constexpr int kElements = 1 << 24;

fs::path topics_folder() { return source_folder() / "grader/report/explanations"; }

Ran profile_example(const fs::path& file, const std::vector<std::string>& more = {"--json", "-"}) {
  std::vector<std::string> arguments{"profile",  topics_folder() / file,     "--lab",     "reverse",
                                     "--course", topics_folder() / "course", "--backend", "sim",
                                     "--size",   std::to_string(kElements)};
  arguments.insert(arguments.end(), more.begin(), more.end());
  return gridmark(arguments);
}

json line_of(const json& profile, int number) {
  for (const json& line : profile["lines"]) {
    if (line["line"] == number) return line;
  }
  return nullptr;
}

class ExplainedTopic : public ::testing::TestWithParam<Topic> {
 protected:
  const fs::path topic_ = name_of(GetParam());
};

TEST_P(ExplainedTopic, HasRightExamplesOfWhichOnlyTheSlowGetsItsAdvice) {
  for (const char* file : {"slow.cu", "fast.cu"}) {
    const json result =
        check(topics_folder() / topic_ / file, {"--lab", "reverse", "--course", topics_folder() / "course"}).result();
    EXPECT_EQ(result["verdict"], "pass");
    EXPECT_EQ(result["findings"], json::array());
  }
  const json slow = profile_example(topic_ / "slow.cu").result(), fast = profile_example(topic_ / "fast.cu").result();
  EXPECT_EQ(slow["advice"].at(0)["topic"], topic_.string());
  EXPECT_EQ(fast["advice"], json::array());
  EXPECT_GT(slow["estimate"]["ms"].get<double>(), 2 * fast["estimate"]["ms"].get<double>());
}

TEST_P(ExplainedTopic, IsListedAndShownWhole) {
  EXPECT_THAT(gridmark({"explain"}).output, HasSubstr("\n" + topic_.string()));
  const Ran ran = gridmark({"explain", topic_});
  for (const char* file : {"text.md", "slow.cu", "fast.cu"}) {
    for (const std::string& line : split(read_file(topics_folder() / topic_ / file), '\n'))
      EXPECT_THAT(ran.output, HasSubstr(line));
  }
}

INSTANTIATE_TEST_SUITE_P(Topics, ExplainedTopic, ::testing::ValuesIn(kExplainedTopics),
                         [](const auto& info) { return replaced(std::string(name_of(info.param)), "-", "_"); });

TEST(ProfileCommand, ScalesTheSamplesCountsUpToTheWholeLaunch) {
  // Each thread's load and store has a sector to itself, of which it needs an eighth.
  const json strided = line_of(profile_example("coalescing/slow.cu").result(), 4);
  EXPECT_EQ(strided["sectors"], 2 * kElements);
  EXPECT_EQ(strided["wasted_sectors"], 2 * kElements / 8 * 7);
  const json tiled = profile_example("bank-conflicts/slow.cu").result();
  EXPECT_EQ(line_of(tiled, 11)["bank_conflicts"], kElements / 32 * 31);
  EXPECT_EQ(tiled["kernels"][0]["shared_bytes"], 4096);
  EXPECT_EQ(tiled["kernels"][0]["blocks"], kElements / 1024);
  EXPECT_EQ(line_of(profile_example("divergence/slow.cu").result(), 3)["divergent_branches"], kElements / 32);
}

TEST(ProfileCommand, CountsABlockThatIsTooLongAtASmallerSize) {
  const json profile = profile_example("occupancy/slow.cu", {"--json", "-", "--card", "T4"}).result();
  EXPECT_NE(profile["counts"]["scaled_from"], "");
  EXPECT_NEAR(line_of(profile, 3)["sectors"].get<double>(), kElements / 4.0, kElements / 25.0);
  EXPECT_EQ(profile["estimate"]["card"], "t4");
  EXPECT_EQ(profile["estimate"]["bound"], "few-blocks");
}

TEST(ProfileCommand, RefusesWrongCodeAndUnknownCards) {
  const Ran broken = profile_example("compile-error/wrong.cu", {});
  EXPECT_EQ(broken.code, 1);
  EXPECT_THAT(broken.output, HasSubstr("error[compile-error]"));
  const Ran racing = profile_example("race/wrong.cu");
  EXPECT_EQ(racing.code, 1);
  EXPECT_EQ(racing.result()["estimate"], nullptr);
  EXPECT_EQ(profile_example("right.cu", {"--card", "abacus"}).code, 2);
}

TEST(ProfileCommand, TakesTheCaseThatSpeedIsGradedOnAndEveryLaunchOfIt) {
  const auto profile = [](const std::string& lab) {
    return gridmark({"profile", source_folder() / "reference" / lab / "reference.cu", "--lab", lab, "--backend", "sim",
                     "--json", "-"})
        .result();
  };
  EXPECT_EQ(profile("spmv")["case"], "524309x524309x16777888");
  const json heat = profile("heat-global");
  EXPECT_EQ(heat["kernels"][0]["launches"], 64);
  EXPECT_EQ(heat["advice"], json::array());
  // bench/estimate/h100.csv has the measured time.
  EXPECT_NEAR(heat["estimate"]["ms"].get<double>(), 16.8, 3);
}

TEST(PassingCheck, EndsWithAdviceAndHintsAtNoTileThatIsNotThere) {
  const std::string output = gridmark({"check", submission("inplace-element-swaps"), "--backend", "sim"}).output;
  EXPECT_THAT(output, ::testing::EndsWith("see `gridmark explain coalescing`\n"));
  EXPECT_THAT(output, HasSubstr("hint: move the elements through a tile"));
  EXPECT_THAT(output, Not(HasSubstr("your tile")));
  EXPECT_THAT(gridmark({"check", submission("transpose-unpadded-tile"), "--backend", "sim"}).output,
              HasSubstr("hint: pad the rows of your tile"));
}

}  // namespace
}  // namespace gridmark::testing
