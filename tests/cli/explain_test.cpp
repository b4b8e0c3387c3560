#include <algorithm>

#include "common/program.h"
#include "evidence/finding.h"
#include "support/text.h"

namespace gridmark::testing {
namespace {

fs::path explanations() { return source_folder() / "grader/report/explanations"; }

fs::path file_of(const std::string& kind, const char* file) {
  return fs::exists(explanations() / kind / file) ? explanations() / kind / file : explanations() / file;
}

Ran check_example(const std::string& kind, const char* file) {
  return check(file_of(kind, file), {"--lab", "reverse", "--course", explanations() / "course"});
}

std::string summary_of(const std::string& kind) { return split(read_file(explanations() / kind / "text.md"), '\n')[0]; }

class Explained : public ::testing::TestWithParam<std::string> {};

TEST_P(Explained, WrongExampleGivesTheKindFirst) {
  const json result = check_example(GetParam(), "wrong.cu").result();
  SCOPED_TRACE(result["findings"].dump(1) + result["faults"].dump());
  EXPECT_EQ(result["verdict"], GetParam() == "unsupported" ? "unjudged" : "fail");
  ASSERT_FALSE(result["findings"].empty());
  EXPECT_EQ(result["findings"][0]["kind"], GetParam());
  EXPECT_NE(result["findings"][0]["severity"], "warning");
}

TEST_P(Explained, RightExampleHasNoFinding) {
  const json result = check_example(GetParam(), "right.cu").result();
  EXPECT_EQ(result["verdict"], "pass");
  EXPECT_EQ(result["findings"], json::array());
}

TEST_P(Explained, ShowsTheTextAndEveryLineOfEitherExample) {
  const Ran ran = gridmark({"explain", GetParam()});
  EXPECT_EQ(ran.code, 0);
  EXPECT_THAT(ran.output, HasSubstr("\n  > "));
  for (const char* file : {"text.md", "wrong.cu", "right.cu"}) {
    for (const std::string& line : split(read_file(file_of(GetParam(), file)), '\n'))
      EXPECT_THAT(ran.output, HasSubstr(line));
  }
}

INSTANTIATE_TEST_SUITE_P(Kinds, Explained, ::testing::ValuesIn(all_names<FindingKind>()), [](const auto& info) {
  std::string name = info.param;
  std::ranges::replace(name, '-', '_');
  return name;
});

TEST(Explain, MarksOnlyTheLinesThatDiffer) {
  const auto marked = [](const std::string& kind) {
    std::vector<std::string> lines = split(gridmark({"explain", kind}).output, '\n');
    std::erase_if(lines, [](const std::string& line) { return !line.starts_with("  > "); });
    return lines;
  };
  EXPECT_THAT(marked("race"), ::testing::ElementsAre("  >  6 |   __syncthreads();"));
  EXPECT_THAT(marked("wrong-result"), ::testing::ElementsAre("  >  7 |   const int blocks = n / 64;",
                                                             "  >  7 |   const int blocks = (n + 63) / 64;"));
}

TEST(Explain, ListsEveryKindWithItsSummary) {
  const Ran ran = gridmark({"explain"});
  EXPECT_EQ(ran.code, 0);
  for (const std::string& kind : all_names<FindingKind>())
    EXPECT_THAT(split(ran.output, '\n'),
                ::testing::Contains(::testing::AllOf(::testing::StartsWith(kind), HasSubstr(summary_of(kind)))));
}

TEST(Explain, SuggestsTheNearestKind) {
  const Ran ran = gridmark({"explain", "uninitialised-read"});
  EXPECT_EQ(ran.code, 2);
  EXPECT_THAT(ran.output, HasSubstr("did you mean `uninitialized-read`?"));
  EXPECT_THAT(gridmark({"explain", "../labs"}).output, HasSubstr("the choices are compile-error"));
}

}  // namespace
}  // namespace gridmark::testing
