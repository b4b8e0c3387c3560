#include "course/gradebook/final_grade.h"

#include <gmock/gmock.h>

#include "support/errors.h"

namespace gridmark {
namespace {

using ::testing::ElementsAre;

const Rubric kRubric{.late = LatePolicy{*parse_moment("2031-03-04 23:59"), 10, 30, 5}};

RawGrade handed_in(const std::string& time) { return {Verdict::pass, 80, 100, "", {parse_moment(time)}}; }
Adjustment decision(Action action, const std::string& value = {}) {
  return make_adjustment("s", "lab", action, value, "why");
}
FinalGrade grade_of(const std::optional<RawGrade>& raw, const std::vector<Adjustment>& adjustments = {},
                    const Rubric& rubric = kRubric) {
  return final_grade(raw, rubric, adjustments, 100);
}

TEST(Lateness, CountsEachDayBegunAfterTheGraceUpToTheCap) {
  EXPECT_EQ(grade_of(handed_in("2031-03-05 00:04:59")).score, 80);
  EXPECT_EQ(grade_of(handed_in("2031-03-05 00:05")).score, 72);
  EXPECT_EQ(grade_of(handed_in("2031-03-06 00:05")).score, 64);
  EXPECT_EQ(grade_of(handed_in("2031-04-01 00:00")).score, 56);
}

TEST(Lateness, WithOnlyAMarkWaitsUntilTheStaffOrTheRubricSayMore) {
  RawGrade raw = handed_in("");
  EXPECT_EQ(grade_of(raw).score, 80);
  raw.arrival.marked_late = true;
  EXPECT_EQ(grade_of(raw).score, std::nullopt);
  EXPECT_EQ(grade_of(raw, {decision(Action::submitted, "6 March 2031 12:00")}).score, 64);
  EXPECT_EQ(grade_of(raw, {decision(Action::extend, "2031-03-06")}).score, std::nullopt);
  Rubric rubric = kRubric;
  rubric.late->assume_days = 2;
  EXPECT_THAT(grade_of(raw, {}, rubric).notes, ElementsAre("counted as 2 days late, 20% off"));
  rubric.late = LatePolicy{kRubric.late->due, 30, 30};
  EXPECT_EQ(grade_of(raw, {}, rubric).score, 56);
}

TEST(Lateness, IsNeverGuessedAcrossZones) { EXPECT_THROW(grade_of(handed_in("2031-03-05 01:00 Z")), SetupError); }

TEST(Adjustments, ApplyInTheirOrderOfPrecedence) {
  const RawGrade late = handed_in("2031-03-06 12:00");
  std::vector<Adjustment> all{decision(Action::points, "10"), decision(Action::extend, "2031-03-05 23:59")};
  EXPECT_EQ(grade_of(late, all).score, 81);
  EXPECT_THAT(grade_of(late, all).notes,
              ElementsAre("staff points +10 (why)", "due 2031-03-05 23:59:00 (why)", "1 day late, 10% off"));
  all.push_back(decision(Action::override, "95"));
  EXPECT_EQ(grade_of(late, all).score, 95);
  EXPECT_EQ(grade_of(std::nullopt, all).score, 95);
  all.push_back(decision(Action::excuse));
  EXPECT_TRUE(grade_of(late, all).excused);
  EXPECT_EQ(grade_of(late, all).score, std::nullopt);
}

TEST(Adjustments, PointsNeverMakeAScoreOfAnUnjudgedFile) {
  EXPECT_EQ(grade_of(RawGrade{}, {decision(Action::points, "10")}).score, std::nullopt);
}

TEST(Adjustments, AGradeWaitsForManualPointsThatTheRubricPromises) {
  const Rubric rubric{.manual_points = 20};
  EXPECT_EQ(grade_of(handed_in(""), {}, rubric).score, std::nullopt);
  const FinalGrade grade = grade_of(handed_in(""), {decision(Action::points, "15")}, rubric);
  EXPECT_EQ(grade.score, 95);
  EXPECT_EQ(grade.max_score, 120);
}

TEST(Adjustments, SurviveTheirOwnFileAndAreNotAddedTwice) {
  std::vector<Adjustment> all;
  for (const char* points : {"1", "-2.5"})
    all.push_back(make_adjustment("=s", "lab", Action::points, points, "-style, \"again\""));
  all = in_force(all);
  const TempFolder folder;
  write_file(folder.path() / "a.csv", adjustments_csv(all));
  all = read_adjustments(folder.path() / "a.csv", "");
  ASSERT_EQ(all.size(), 1);
  EXPECT_EQ(all[0].student, "=s");
  EXPECT_EQ(all[0].number, -2.5);
  EXPECT_EQ(all[0].reason, "-style, \"again\"");
  EXPECT_THROW(make_adjustment("s", "lab", Action::override, "5", ""), SetupError);
}

}  // namespace
}  // namespace gridmark
