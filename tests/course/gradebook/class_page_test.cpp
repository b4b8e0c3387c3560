#include "course/gradebook/class_page.h"

#include <gmock/gmock.h>

#include "course/gradebook/concerns.h"

namespace gridmark {
namespace {

LabGrade grade_of(Verdict verdict, std::optional<double> score) {
  return {{RawGrade{verdict, score, 10, "why"}, score, 10}, "account"};
}

/// A student for each grade, who has that in the lab `first` and full marks in the lab `second`.
Gradebook gradebook_of(const std::vector<LabGrade>& grades) {
  Gradebook gradebook{.order = {"first", "second"}};
  for (const LabGrade& grade : grades) {
    gradebook.rows.push_back({{"s" + std::to_string(gradebook.rows.size())},
                              {{"first", grade}, {"second", grade_of(Verdict::pass, 10)}},
                              "",
                              {0}});
  }
  return gradebook;
}

std::vector<ConcernKind> concern_kinds(const LabGrade& grade) {
  const Gradebook gradebook = gradebook_of({grade});
  std::vector<ConcernKind> kinds;
  for (const Concern& concern : concerns_of(gradebook)) kinds.push_back(concern.kind);
  return kinds;
}

TEST(Concerns, NameWhatKeepsAGradeFromAScore) {
  LabGrade grade = grade_of(Verdict::unjudged, std::nullopt);
  EXPECT_EQ(concern_kinds(grade), std::vector{ConcernKind::unjudged});
  grade.conflict = "two files";
  EXPECT_EQ(concern_kinds(grade), std::vector{ConcernKind::conflict});

  grade = grade_of(Verdict::pass, 10);
  grade.score.reset();
  EXPECT_EQ(concern_kinds(grade), std::vector{ConcernKind::staff_points});
  grade.late = {.doubt = "marked late"};
  EXPECT_EQ(concern_kinds(grade), std::vector{ConcernKind::lateness});
}

TEST(Concerns, LeaveOutFailuresAndWhatTheStaffHaveSettled) {
  EXPECT_THAT(concern_kinds(grade_of(Verdict::fail, 0)), ::testing::IsEmpty());
  LabGrade grade = grade_of(Verdict::unjudged, std::nullopt);
  grade.overridden = true;
  EXPECT_THAT(concern_kinds(grade), ::testing::IsEmpty());
}

TEST(ClassPage, OpensWithTheGradesThatWaitAndKeepsNamesAsText) {
  Gradebook gradebook = gradebook_of(
      {grade_of(Verdict::unjudged, std::nullopt), grade_of(Verdict::fail, 2), grade_of(Verdict::pass, 9), {}});
  gradebook.rows[0].student = gradebook.rows[1].person.name = "<x>";
  gradebook.notes = gradebook.stray_work = {"<x>"};
  const std::string page = class_page(gradebook);
  for (const char* part : {"<b>1</b> grade needs you", "<b>5</b> files pass", "<b>1</b> file is missing",
                           R"(<a href="results/account/first.html">&lt;x&gt;, first</a>: why)",
                           "1 pass, 1 fail, 1 unjudged, 1 missing. The median score is 55%.", R"(href="#lab-second")",
                           R"(id="lab-second")"})
    EXPECT_THAT(page, ::testing::HasSubstr(part));
  EXPECT_THAT(page, ::testing::Not(::testing::HasSubstr("<x>")));
}

}  // namespace
}  // namespace gridmark
