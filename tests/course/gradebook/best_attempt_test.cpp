#include <fmt/format.h>

#include <numeric>

#include "common/places.h"
#include "course/gradebook/class_page.h"
#include "course/gradebook/leaderboard.h"
#include "course/similarity/similarity.h"
#include "course/term.h"
#include "support/errors.h"

namespace gridmark::testing {
namespace {

using ::testing::Not;

/// `transpose` is due on 4 March and `indexing` on 14 March, so the term's order is not that of the alphabet.
class TwoWeeks : public ::testing::Test, public Term {
 protected:
  TwoWeeks() : Term("", {"transpose", "indexing"}) {}

  void use(const std::string& settings, const std::string& late = "percent_per_day: 10") {
    set_course(
        fmt::format("{}\nlate: {{{}}}\nlabs: [{{lab: transpose, due: 2031-03-04}}, {{lab: indexing, due: 2031-03-14}}]",
                    settings, late));
  }
  static Packed on(int day, const std::string& lab, const std::string& text, const std::string& student = "sa1") {
    return {fmt::format("Lab_{}_attempt_2031-03-{:02}-12-00-00_{}.cu", student, day, lab), text};
  }
  /// The first student's scores in both labs, and their slip days.
  std::string standing() const {
    return fmt::format("{}, {}, {} left", scores().begin()->second, scores("indexing").begin()->second,
                       balance_text(gradebook().rows[0].slip_days_left));
  }
  LabGrade first_grade() const { return gradebook().rows[0].labs.at("transpose"); }
};

TEST_F(TwoWeeks, SlipDaysGoInTheTermsOrderWhicheverIsGradedFirst) {
  use("slip_days: 3");
  grade({on(16, "indexing", work(100))});
  EXPECT_THAT(gradebook().notes, Contains(HasSubstr("slip days spent on transpose are not counted")));
  grade({on(6, "transpose", work(100))});
  EXPECT_EQ(standing(), "100, 90, 0 left");
  EXPECT_THAT(gradebook().notes, IsEmpty());
  EXPECT_THAT(gradebook_csv(gradebook()), HasSubstr("2 days late, 1 slip day used, 10% off\",0,"));
}

TEST_F(TwoWeeks, SlipDaysComeBackWithAnExtensionAnOverrideOrAnExcusal) {
  use("slip_days: 2");
  grade({on(6, "transpose", work(100)), on(16, "indexing", work(100))});
  EXPECT_EQ(standing(), "100, 80, 0 left");
  adjust("sa1", Action::extend, "2031-03-05");
  EXPECT_EQ(standing(), "100, 90, 0 left");
  adjust("sa1", Action::override, "50");
  EXPECT_EQ(standing(), "50, 100, 0 left");
  adjust("sa1", Action::clear);
  adjust("sa1", Action::excuse);
  EXPECT_EQ(standing(), "excused, 100, 0 left");
}

TEST_F(TwoWeeks, SlipDaysAreSpentOnUnjudgedWorkButNotWhereTheyCannotHelp) {
  use("slip_days: 2", "percent_per_day: 50");
  grade({on(5, "transpose", "// unjudged"), on(14, "indexing", work(100))});
  EXPECT_EQ(standing(), "unjudged, 100, 1 left");
  grade({on(9, "transpose", work(100))});
  EXPECT_EQ(standing(), "0, 100, 2 left");
}

TEST_F(TwoWeeks, ALabCanLimitItsSlipDays) {
  set_course(
      "slip_days: 5\nlate: {percent_per_day: 10}\nlabs: [{lab: transpose, due: 2031-03-04, most_slip_days: 1}, "
      "indexing]");
  grade({on(7, "transpose", work(100)), on(30, "indexing", work(100))});
  EXPECT_EQ(standing(), "80, 100, 4 left");
}

TEST_F(TwoWeeks, AnUnknownTimeHoldsBackOnlyTheLaterGradesThatDependOnIt) {
  use("slip_days: 2", "percent_per_day: 30, most_percent: 30");
  grade({{"a_LATE_41_900_transpose.cu", work(100)}});
  grade({{"a_41_901_indexing.cu", work(100)}});
  EXPECT_EQ(standing(), "waiting, 100, 0 to 2 left");
  plan.labs = {"indexing"};
  adjust("a_41", Action::submitted, "2031-03-15");
  EXPECT_EQ(scores().at("a_41"), "waiting");
  plan.labs = {"transpose"};
  adjust("a_41", Action::submitted, "2031-03-05");
  EXPECT_EQ(standing(), "100, 100, 0 left");
}

TEST_F(TwoWeeks, EachMemberOfAGroupSpendsTheirOwnSlipDays) {
  use("slip_days: 1");
  grade({on(5, "transpose", work(100)), on(4, "transpose", work(90), "sb2")}, "username\nsa1\nsb2\n");
  grade({on(15, "indexing", work(100))}, "username,group\nsa1,Red\nsb2,Red\n");
  EXPECT_THAT(scores("indexing"), ElementsAre(Pair("sa1", "90"), Pair("sb2", "100")));
}

TEST_F(TwoWeeks, AnUnchangedFileDoesNotBecomeLateByComingAgainWithTheNextWeek) {
  use("slip_days: 1");
  grade({{"a_41_900_transpose.cu", work(90)}});
  grade({{"a_LATE_41_901_transpose.cu", work(90)}, {"a_LATE_41_902_indexing.cu", work(70)}});
  EXPECT_EQ(standing(), "90, waiting, 0 to 1 left");
  adjust("a_41", Action::submitted, "2031-03-15");
  EXPECT_EQ(first_grade().score, 90);
  grade({{"a_LATE_41_903_transpose.cu", work(100)}});
  adjust("a_41", Action::submitted, "2031-03-15");
  EXPECT_EQ(first_grade().score, 0);
}

TEST_F(TwoWeeks, TheBestAttemptIsTheBestAfterItsPenalty) {
  use("attempt: best");
  grade({on(2, "transpose", work(85)), on(3, "transpose", work(60)), on(6, "transpose", work(100))});
  EXPECT_EQ(first_grade().score, 85);
  EXPECT_THAT(first_grade().notes, ElementsAre(HasSubstr("the best of 3 attempts is transpose.cu")));
  EXPECT_THAT(class_page(gradebook()), HasSubstr(first_grade().earlier_source + ".html"));
  adjust("sa1", Action::extend, "2031-03-05");
  EXPECT_EQ(first_grade().score, 90);
}

TEST_F(TwoWeeks, TheBestAttemptUsesSlipDaysOnlyToScoreMore) {
  use("attempt: best\nslip_days: 2");
  grade({on(3, "transpose", work(80)), on(5, "transpose", work(80)), on(14, "indexing", work(1))});
  EXPECT_EQ(standing(), "80, 1, 2 left");
  grade({on(6, "transpose", work(81))});
  EXPECT_EQ(standing(), "81, 1, 0 left");
}

TEST_F(TwoWeeks, AnUnjudgedAttemptHoldsTheExportOnlyIfItCouldBeTheBest) {
  use("attempt: best");
  grade({on(3, "transpose", work(85)), on(6, "transpose", "// unjudged")});
  EXPECT_EQ(first_grade().score, 85);
  EXPECT_THAT(first_grade().notes, Contains(HasSubstr("is unjudged, but cannot score more")));
  EXPECT_EQ(export_table(gradebook(), {plan}).filled, 1);

  grade({on(2, "transpose", "// unjudged too")});
  EXPECT_EQ(first_grade().score, 85);
  EXPECT_THAT(first_grade().notes, Contains(HasSubstr("is unjudged, and may score more")));
  const Exported held = export_table(gradebook(), {plan});
  EXPECT_TRUE(held.any_waiting && held.filled == 0);
  adjust("sa1", Action::override, "85");
  EXPECT_EQ(export_table(gradebook(), {plan}).filled, 1);
}

TEST_F(TwoWeeks, EachLateCanvasAttemptKeepsTheTimeThatItWasGiven) {
  use("attempt: best");
  grade({{"a_41_900_transpose.cu", work(50)}});
  grade({{"a_LATE_41_901_transpose.cu", work(90)}});
  EXPECT_EQ(first_grade().score, 50);
  EXPECT_THAT(first_grade().hold, HasSubstr("is late by an unknown time"));
  adjust("a_41", Action::submitted, "2031-03-05");
  grade({{"a_LATE_41_902_transpose.cu", work(100)}});
  adjust("a_41", Action::submitted, "2031-03-08");
  EXPECT_EQ(first_grade().score, 81);
  EXPECT_EQ(first_grade().hold, "");
}

TEST_F(TwoWeeks, AGroupsBestAttemptCountsForEveryMember) {
  use("attempt: best");
  grade({on(2, "transpose", work(90)), on(3, "transpose", work(50)), on(3, "transpose", work(70), "sb2")},
        "username,group\nsa1,Red\nsb2,Red\nsc3,Red\n");
  EXPECT_THAT(scores(), ElementsAre(Pair("sa1", "90"), Pair("sb2", "90"), Pair("sc3", "90")));
}

TEST(SimilarAttempts, OfOneAuthorAreNoPair) {
  Fingerprint shared(100);
  std::iota(shared.begin(), shared.end(), 0);
  EXPECT_EQ(similar_pairs({{"a", shared, "a"}, {"a (1)", shared, "a"}, {"b", shared, "b"}}, {}, {}, 80).size(), 2);
}

TEST_F(TwoWeeks, AnExportFillsAColumnForEachLab) {
  grade({{"A/transpose.cu", work(80)}, {"A/indexing.cu", work(50)}, {"B/indexing.cu", work(70)}});
  const auto upload = [&](SheetFormat format, const std::string& text, const char* second_title = "indexing") {
    write_file(place("two.csv"), text);
    const Roster sheet = read_roster(place("two.csv"));
    ExportLog log;
    return export_to_sheet(build_gradebook(run, {build_folder() / "bin/gridmark"}, {},
                                           ExportSheet{sheet, {}, {"transpose", "indexing"}}),
                           {{format, {"transpose"}, {{"transpose"}}}, {format, {"indexing"}, {{second_title}}}}, sheet,
                           log)
        .csv;
  };
  EXPECT_EQ(
      upload(SheetFormat::canvas, "Student,ID,Quiz (1),Lab 2: indexing (2)\nPoints Possible,,5,10\nA,1,3,\nB,2,4,\n"),
      "Student,ID,Lab 2: indexing (2),transpose\nPoints Possible,,10,100\nA,1,5,80\nB,2,7,\n");
  EXPECT_EQ(upload(SheetFormat::d2l, "Username,End-of-Line Indicator\n#A,#\n#B,#\n"),
            "Username,transpose Points Grade,indexing Points Grade,End-of-Line Indicator\n#A,80,50,#\n#B,,70,#\n");
  EXPECT_THROW(upload(SheetFormat::canvas, "Student,ID\nA,1\n", "transpose"), SetupError);
}

TEST_F(TwoWeeks, TheLeaderboardRanksOneCardsVisibleTimesAndNamesNoOne) {
  const std::map<std::string, double> times{{"sa1", 3}, {"sb2", 2}, {"sd4", 1}, {"se5", 0.5}, {"sf6", 0.25}};
  edit_result = [&](const SubmissionKey& of, Result& result) {
    const Timing timing{TimingStatus::measured, "", {times.at(of.account), 0, 9}, {4, 0, 9}};
    result.card = of.account == "sd4" ? "Card Y" : "Card X";
    if (of.account == "se5") result.verdict = Verdict::fail;
    result.cases = {{.name = "99x99", .verdict = Verdict::pass, .timing = timing},
                    {.name = "777x7", .hidden = true, .verdict = Verdict::pass, .timing = timing},
                    {.name = "888x8", .verdict = Verdict::pass, .timing = timing, .resized_to = "8x8"}};
  };
  std::vector<Packed> files;
  files.reserve(times.size());
  for (const auto& [student, ms] : times) files.push_back(on(1, "transpose", work(100), student));
  grade(files, "username,group\nsa1,\nsb2,Crimson\nsc3,Crimson\nsd4,\nse5,\nsf6,\n");
  adjust("sf6", Action::override, "0");
  EXPECT_THAT(leaderboards(gradebook()), IsEmpty());

  use("leaderboard: true");
  const std::vector<Leaderboard> boards = leaderboards(gradebook());
  ASSERT_EQ(boards.size(), 2);
  EXPECT_THAT(boards[0].ms, ElementsAre(2, 3));
  EXPECT_THAT(boards[1].ms, ElementsAre(1));
  EXPECT_EQ(places_text(boards, "transpose", first_grade()), "leaderboard: place 2 of 2 at 99x99, with 3.000 ms\n");
  for (const std::string& page : {leaderboard_page(boards), class_page(gradebook())})
    EXPECT_THAT(page, HasSubstr("<h3>transpose: 99x99 on the Card X</h3>\n<p>The reference takes 4.000 ms."));
  for (const char* secret : {"sa1", "sb2", "sc3", "sd4", "Crimson", "777x7", "href"})
    EXPECT_THAT(leaderboard_page(boards), Not(HasSubstr(secret)));
}

}  // namespace
}  // namespace gridmark::testing
