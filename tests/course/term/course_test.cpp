#include "course/term/course.h"

#include "course/term.h"
#include "support/errors.h"

namespace gridmark::testing {
namespace {

class CourseFile : public ::testing::Test {
 protected:
  Course read(const std::string& yaml) const {
    write_file(folder_.path() / "course.yaml", yaml);
    return read_course(folder_.path(), {"indexing", "transpose", "matmul"});
  }
  std::string mistake_in(const std::string& yaml) const {
    try {
      read(yaml).late_policy("indexing", {});
    } catch (const SetupError& error) {
      return error.what();
    }
    return "";
  }

  TempFolder folder_;
};

TEST_F(CourseFile, GivesEachLabTheTermsSettingsUnlessItHasItsOwn) {
  const Course course = read(
      "\xEF\xBB\xBFslip_days: 3\r\nattempt: best\r\nleaderboard: yes\r\nlate: {percent_per_day: 10, grace_minutes: "
      "5}\r\n"
      "labs:\r\n- transpose\r\n- {lab: indexing, due: 4 March 2031 12:00, attempt: latest, most_slip_days: 1,\r\n"
      "   leaderboard: false, late: {percent_per_day: 25}}\r\n");
  EXPECT_THAT(course.in_order({"indexing", "matmul", "transpose"}), ElementsAre("transpose", "indexing", "matmul"));
  const CourseLab plain = course.lab("transpose"), own = course.lab("indexing"), unlisted = course.lab("matmul");
  EXPECT_TRUE(plain.attempt == AttemptRule::best && plain.leaderboard && plain.most_slip_days == 3);
  EXPECT_TRUE(own.attempt == AttemptRule::latest && !own.leaderboard && own.most_slip_days == 1);
  EXPECT_TRUE(unlisted.attempt == AttemptRule::latest && !unlisted.leaderboard && unlisted.most_slip_days == 0);
  EXPECT_FALSE(course.late_policy("transpose", {}));
  const LatePolicy policy = course.late_policy("indexing", {}).value();
  EXPECT_EQ(policy.percent_per_day, 25);
  EXPECT_EQ(policy.grace_minutes, 5);
  EXPECT_EQ(due_text(own), "2031-03-04 12:00");
}

TEST_F(CourseFile, NamesEachMistakeAndItsLine) {
  for (const auto& [yaml, message] : std::map<std::string, std::string>{
           {"labs:\n- indexing\n- matmull", "course.yaml:3: there is no lab `matmull`; did you mean `matmul`?"},
           {"labs: [indexing, {lab: indexing}]", "`indexing` is listed twice"},
           {"labs: indexing\nslipdays: 2", "course.yaml:2: unknown key `slipdays`; did you mean `slip_days`?"},
           {"labs: indexing\nslip_days: 1.5", "must be a whole number"},
           {"labs: indexing\nattempt: highest", "`attempt` cannot be `highest`"},
           {"labs: {lab: indexing, due: 3/4/2031}", "`3/4/2031` is not a time"},
           {"labs: {lab: indexing, due: 2031-03-04}", "nothing says what a late day costs"},
           {"labs: indexing\nlate: {due: 2031-03-04}", "`due` belongs beside `lab`"},
           {"labs: indexing\nlate: {zone: EST}", "no such time zone"},
           {"labs: [{lab: indexing, column: A}, {lab: matmul, column: A}]", "two labs have the column `A`"},
           {"version: 2\nlabs: indexing", "for a later gridmark"},
           {"slip_days: 1", "has no `labs`"}})
    EXPECT_THAT(mistake_in(yaml), HasSubstr(message));
}

TEST(CourseAndRubric, AddUpWhereTheyAgreeAndAreRefusedWhereTheyDiffer) {
  Term term("{due: 2031-03-04 23:59, percent_per_day: 10}");
  term.set_course("late: {percent_per_day: 10, most_percent: 15}\nlabs: indexing");
  term.grade({{"Lab_sa1_attempt_2031-03-07-12-00-00_indexing.cu", work(100)}});
  EXPECT_THAT(term.scores(), ElementsAre(Pair("sa1", "85")));
  term.set_course("labs: {lab: indexing, due: 2031-03-05 23:59}");
  EXPECT_THAT([&] { term.gradebook(); },
              ::testing::ThrowsMessage<SetupError>(HasSubstr("indexing.yaml:5: `due` is 2031-03-04 23:59 here, but")));
}

}  // namespace
}  // namespace gridmark::testing
