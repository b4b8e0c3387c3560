#include "report/result_page.h"

#include <gmock/gmock.h>

#include "report/autograder_formats.h"
#include "report/highlighter.h"
#include "report/page_parts.h"
#include "report/pictures.h"
#include "report/result_summary.h"
#include "report/source_views.h"

namespace gridmark {
namespace {

constexpr const char* kMarkup = "\"><x>\x1b";

/// A result that reaches every section of the page, with `kMarkup` in each text that a user can choose.
Result result_full_of_markup() {
  const Raster row{{0, Picture::kUnwritten, 9}};
  const Picture picture{.title = kMarkup, .width = 3, .height = 1, .expected = row, .actual = row, .errors = row};
  const Timing timing{.status = TimingStatus::measured, .submission = {2, 0.01, 9}};
  Result result{.lab = kMarkup, .toolkit = kMarkup, .card = kMarkup, .verdict = Verdict::fail, .score = 1};
  result.cases = {{.name = kMarkup,
                   .verdict = Verdict::fail,
                   .counters = LineCounters{{1, {.barriers = 2}}},
                   .timing = timing,
                   .resized_to = kMarkup,
                   .output = kMarkup,
                   .pictures = {picture},
                   .accesses = {{.line = 1, .array = kMarkup, .lanes = {{0, 0}}, .elements = {kMarkup}}}}};
  result.cases[0].workload.flops = result.cases[0].workload.bytes = 1e9;
  result.criteria = {{.title = kMarkup, .extra = true, .detail = kMarkup, .hint = kMarkup}};
  result.findings = {
      {.line = 1, .message = kMarkup, .help = kMarkup, .case_name = kMarkup, .label = kMarkup, .note = kMarkup}};
  result.internal_errors = {kMarkup};
  result.peaks = {4000, 50000, 25000};
  return result;
}

TEST(ResultPage, ShowsEverySectionAndKeepsUsersTextAsText) {
  const std::string page = result_page(result_full_of_markup(), kMarkup, {kMarkup, kMarkup});
  for (const std::string label : {"<h1>", "about the code: ", "Note</b> <span>", "Help</b> <span>", "<h3>Case ",
                                  "actual</b> ", "Hint:</b> ", "Counted in case ", "roofline of the ", ", run as ",
                                  "<pre>", "<mark>", "reads from <code>", "takes part, and reads "})
    EXPECT_THAT(page, ::testing::HasSubstr(label + "&quot;&gt;&lt;x&gt;?"));
  EXPECT_THAT(page, ::testing::HasSubstr("2 barriers"));
  EXPECT_THAT(page, ::testing::Not(::testing::AnyOf(::testing::HasSubstr("<x>"), ::testing::HasSubstr("\x1b"))));
}

TEST(ResultPage, LeavesOutSectionsThatWouldBeEmpty) {
  const std::string page = result_page({.cases = {{.name = "3x5"}}}, "title", {.text = "int x;"});
  for (const char* part : {"#pictures", "#score", "#speed", "#accesses", "#findings", "Counted in", "<pre>", "run as"})
    EXPECT_THAT(page, ::testing::Not(::testing::HasSubstr(part)));
}

TEST(ResultPage, SaysWhatItsVerdictDoesNotCover) {
  Result result{.verdict = Verdict::pass, .score = 5, .cases_not_run = {"big", "huge"}, .lines_not_checked = {3, 4}};
  result.cases = {{.name = "3x5", .verdict = Verdict::pass, .in_simulator = Outcome::right}};
  result.sampled_cases = {{.name = "big", .sample = SampleSize{5, 16641}}};
  result.criteria = {{.title = "fast", .worth = 15, .detail = "needs a GPU"}, {.title = "tuned", .extra = true}};
  EXPECT_EQ(verdict_summary(result), "Case 3x5 passes, with no errors.");
  EXPECT_THAT(unchecked_sentences(result),
              ::testing::ElementsAre("The criterion “fast”, worth 15 points: needs a GPU.",
                                     ::testing::EndsWith("big (5 of 16,641 blocks)."), "1 large case: huge.",
                                     "Lines 3-4, which no case ran in the simulator."));

  const Result unbuilt{
      .verdict = Verdict::fail, .cases = {{.name = "3x5"}}, .findings = {{FindingKind::compile_error}}};
  EXPECT_EQ(verdict_summary(unbuilt), "No case could run, because of 1 error.");
}

TEST(ResultPage, ShadesEachLineByItsShareOfTheTraffic) {
  const LineCounters counters{{1, {.global_loads = {.requests = 1, .sectors = 30}}},
                              {2, {.barriers = 1}},
                              {3, {.shared_loads = {.requests = 1, .wavefronts = 10}}}};
  View lines = files_view({"a.cu", "a\nb\nc\nd\n"}, {}, counters, traffic_by_line(counters), {4})[0]["lines"];
  EXPECT_EQ(lines[0]["cost"], "75%");
  EXPECT_FALSE(lines[1].contains("cost"));
  EXPECT_EQ(lines[2]["cost"], "25%");
  EXPECT_EQ(lines[3]["look"], "not-run");
}

TEST(ResultPage, NumbersAnAxisInElementsAndGivesTheRangeOfItsColours) {
  const Raster cells{std::vector<std::uint8_t>(200)};
  const Picture picture{"c", 100, 2, 3, 1, -2, 6, 0, cells, cells, cells, cells};
  const View map = pictures_view("case", std::vector{picture})["pictures"][0]["figures"][0];
  EXPECT_EQ(map["across"].back()["value"], 256);
  EXPECT_NEAR(map["across"].back()["at"].get<double>(), 100 * 256.5 / 300, 0.01);
  EXPECT_EQ(map["scale"]["values"], View::array({"-2", "2", "6"}));
}

TEST(ResultPage, WritesLargeNumbersForPeople) {
  EXPECT_EQ(readable_number(338008), "338,008");
  EXPECT_EQ(readable_number(999900000), "1 billion");
}

TEST(Highlighter, KeepsEveryByteAndFollowsACommentOverLines) {
  Highlighter highlighter;
  const auto marked = [&](std::string_view line) {
    std::string text;
    for (const View& piece : highlighter.pieces(line))
      text += piece["token"].get<std::string>().empty() ? piece["text"].get<std::string>()
                                                        : "<" + piece["text"].get<std::string>() + ">";
    return text;
  };
  EXPECT_EQ(marked(R"(int print = f("if \" //", 'é'); /* for)"), R"(<int> print = f("if \" //", 'é'); </* for>)");
  EXPECT_EQ(marked("int */ __shared__ x; // y"), "<int */> <__shared__> x; <// y>");
}

TEST(JunitXml, KeepsUsersTextAsText) {
  const std::string text = "\"&quot;&gt;&lt;x&gt;?\"";
  EXPECT_THAT(junit_xml(result_full_of_markup()),
              ::testing::HasSubstr("<testcase name=" + text + " classname=" + text + "><failure message=" + text));
}

}  // namespace
}  // namespace gridmark
