#include <gmock/gmock.h>

#include "report/terminal.h"

namespace gridmark {
namespace {

Result failing_result() {
  return {.verdict = Verdict::fail,
          .score = 12.5,
          .max_score = 50,
          .criteria = {{.title = "right results",
                        .status = CriterionStatus::partial,
                        .points = 12.5,
                        .worth = 50,
                        .detail = "1 of 4 cases"},
                       {.title = "fast", .worth = 10, .detail = "needs a GPU"}},
          .findings = {{.kind = FindingKind::race,
                        .line = 3,
                        .other_line = 1,
                        .subject = "tile",
                        .message = "two threads meet",
                        .help = "order them",
                        .case_name = "3x5",
                        .cases = 3,
                        .label = "reads",
                        .other_label = "writes",
                        .note = "only odd sizes"}}};
}

TEST(Terminal, ShowsFindingsThenTheSheetThenTheVerdict) {
  EXPECT_EQ(terminal_report(
                failing_result(), "lab.cu",
                {.text = "\xef\xbb\xbf\ttile[at[1]] = tiles;\r\nwait();\r\n  read(\"\x1b[2J\");  // last\r\n"}, {}),
            R"(lab.cu:3:3: error[race]: two threads meet
   1 |     tile[at[1]] = tiles;
     |     ^^^^^^^^^^^ writes
   3 |   read("?[2J");  // last
     |   ^^^^^^^^^^^^^ reads
     = in case 3x5 and 2 other cases
     = note: only odd sizes
     = help: order them

  right results   12.5 / 50  1 of 4 cases
  fast                    -  needs a GPU

lab.cu: fail, 12.5 of 50, in the simulator
)");
}

TEST(Terminal, GivesEachFileAndColumnAsAnEditorCountsThem) {
  // Before `tile` are a tab, a wide character of three bytes and a wide one of four.
  const Source source{.text = "\xef\xbb\xbf\tx = tile[0];\n", .headers = {{"a/part.cuh", "\t/*漢😀*/tile[1] = 0;\r\n"}}};
  const Result result{.findings = {{.kind = FindingKind::race,
                                    .line = 1,
                                    .other_line = 1,
                                    .subject = "tile",
                                    .message = "they meet",
                                    .help = "order them",
                                    .other_label = "reads",
                                    .file = "a/part.cuh"}}};
  EXPECT_THAT(findings_report(result, "src/lab.cu", source, {}), ::testing::StartsWith(
                                                                     R"(src/a/part.cuh:1:13: error[race]: they meet
   1 |     /*漢😀*/tile[1] = 0;
     |             ^^^^^^^
src/lab.cu:1:6: note: reads
)"));
  EXPECT_THAT(findings_report(result, "lab.cu", source, {.columns = ColumnUnit::utf16}),
              ::testing::StartsWith("a/part.cuh:1:9: "));
  EXPECT_THAT(findings_report({.findings = {{.message = "no line"}}}, "lab.cu", source, {}),
              ::testing::StartsWith("lab.cu: error[wrong-result]: no line\n"));
}

TEST(Terminal, ShowsOnlyTheFirstFewFindingsUnlessAsked) {
  Result result = failing_result();
  result.findings.resize(5, {.message = "a later one"});
  result.findings.back().message = "the last one";
  EXPECT_THAT(terminal_report(result, "", {}, {}), ::testing::HasSubstr("2 more findings; --all"));
  EXPECT_THAT(terminal_report(result, "", {}, {.all_findings = true}), ::testing::HasSubstr("the last one"));
}

TEST(Terminal, ShowsWhatTheGpuMadeOfAnUnjudgedFile) {
  const Timing timing{.status = TimingStatus::measured, .submission = {2, 0.01, 9}, .reference = {1, 0, 9}};
  Result result{.card = "Card",
                .cases = {{.name = "a", .on_gpu = Outcome::too_slow},
                          {.name = "b", .on_gpu = Outcome::right},
                          {.name = "c"},
                          {.name = "d", .on_gpu = Outcome::right, .timing = timing}},
                .criteria = {{.title = "right results", .worth = 50}}};
  EXPECT_EQ(terminal_report(result, "lab.cu", {}, {}), R"(  cases on the GPU: 2 right, 1 too-slow
  d: 2 ms (spread 1.0%), 0.50x the reference

lab.cu: unjudged, no score, in the simulator and on the Card
)");
  result.card.clear();
  result.cases = {{.name = "c"}};
  EXPECT_EQ(terminal_report(result, "lab.cu", {}, {}), "lab.cu: unjudged, no score, in the simulator\n");
}

}  // namespace
}  // namespace gridmark
