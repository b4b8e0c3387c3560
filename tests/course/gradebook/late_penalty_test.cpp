#include "course/gradebook/late_penalty.h"

#include "course/term.h"
#include "support/errors.h"

namespace gridmark::testing {
namespace {

std::optional<std::int64_t> days_late(const char* due, const char* zone, const char* time, const char* extension = "") {
  return lateness({parse_moment(time), parse_moment(extension)},
                  {.due = *parse_moment(due), .zone = TimeZone::named(zone)})
      .days;
}

// In 2031 the clocks of the United States go forward on 9 March and back on 2 November.
TEST(CalendarDays, HaveTwentyThreeOrTwentyFiveHoursWhereTheClocksChange) {
  constexpr const char* kZone = "America/Los_Angeles";
  EXPECT_EQ(days_late("2031-11-01 23:59", kZone, "2031-11-03 07:30 Z"), 1);
  EXPECT_EQ(days_late("2031-11-01 23:59", kZone, "2031-11-03 08:00 Z"), 2);
  EXPECT_EQ(days_late("2031-03-08 23:59", kZone, "2031-03-10 06:59:30 Z"), 1);
  EXPECT_EQ(days_late("2031-03-08 23:59", kZone, "2031-03-10 07:00 Z"), 2);
  EXPECT_EQ(days_late("2031-11-01 23:59", kZone, "2031-11-02 23:30"), 1);
}

TEST(CalendarDays, FollowTheOffsetsWhereNoZoneIsNamed) {
  EXPECT_EQ(days_late("2031-11-01 23:59 -07:00", "", "2031-11-02 23:30 -08:00"), 1);
  EXPECT_EQ(days_late("2031-06-01 23:59 +02:00", "", "2031-06-02 22:30 Z"), 2);
  EXPECT_EQ(days_late("2031-11-01 23:59 -07:00", "", "2031-11-02 20:00 Z"), 1);
  EXPECT_EQ(days_late("2031-11-01 23:59 -07:00", "", "2031-11-03 07:30 Z"), std::nullopt);
}

TEST(CalendarDays, OfAnExtensionAreOnTheClocksOfItsOwnDay) {
  EXPECT_EQ(days_late("2031-10-31 23:59 -04:00", "", "2031-11-04 23:30 -05:00", "2031-11-04 23:59"), 0);
  EXPECT_EQ(days_late("2031-10-31 23:59", "America/New_York", "2031-11-05 04:30 Z", "2031-11-04 23:59"), 0);
  EXPECT_EQ(days_late("2031-10-31 23:59", "America/New_York", "2031-11-05 05:00 Z", "2031-11-04 23:59"), 1);
}

TEST(TimeZones, HaveRealNames) {
  for (const char* name : {"EST", "localtime", "/etc/localtime", "America/New_Yrok", "../UTC"})
    EXPECT_FALSE(TimeZone::named(name)) << name;
  Term term("{due: 2031-03-04, zone: Mars/Olympus, percent_per_day: 10}");
  term.grade({{"s1/indexing.cu", work(1)}});
  EXPECT_THAT([&] { term.gradebook(); }, ::testing::ThrowsMessage<SetupError>(HasSubstr("no such time zone")));
}

class LateWork : public ::testing::Test, public Term {
 protected:
  LateWork() : Term("{due: 2031-03-04 23:59, percent_per_day: 10}") {}

  static std::string worksheet(const std::string& time, const std::string& status = "Submitted for grading") {
    return "Identifier,Full name,Status,Grade,Last modified (submission),Last modified (grade)\nParticipant 7,Sample "
           "A,\"" +
           status + "\",,\"" + time + "\",-\n";
  }
  std::string doubt() const { return gradebook().rows[0].labs.at("indexing").late.doubt; }

  const std::vector<Packed> from_moodle_{{"Sample A_7_assignsubmission_file/indexing.cu", work(100)}};
};

TEST_F(LateWork, FromCanvasWaitsAndGetsNoZero) {
  grade({{"a_LATE_1_900_indexing.cu", work(100)}});
  plan.missing_is_zero = true;
  const Exported exported = fill(SheetFormat::canvas, "Student,ID\nA,1\n");
  EXPECT_EQ(exported.csv, "Student,ID,indexing\nA,1,\n");
  EXPECT_TRUE(exported.any_waiting);
  adjust("1", Action::submitted, "2031-03-07 09:00");
  EXPECT_EQ(scores().at("a_1"), "70");
}

TEST_F(LateWork, FromMoodleHasTheTimeOfTheWorksheetThatGradeOrExportIsGiven) {
  const std::string sheet = worksheet("Thursday, 6 March 2031, 9:05 PM");
  grade(from_moodle_);
  EXPECT_THAT(gradebook().notes, ElementsAre(HasSubstr("1 student has no time")));
  EXPECT_EQ(column(SheetFormat::moodle, sheet, "Grade"), "80");
  grade(from_moodle_, sheet);
  EXPECT_EQ(scores().at("Sample A_7"), "80");
  EXPECT_THAT(gradebook().notes, IsEmpty());
}

TEST_F(LateWork, FromMoodleHonoursItsExtension) {
  grade(from_moodle_, worksheet("Thursday, 6 March 2031, 9:05 PM",
                                "Submitted for grading - Extension granted until: Friday, 7 March 2031, 11:59 PM"));
  EXPECT_EQ(scores().at("Sample A_7"), "100");
}

TEST_F(LateWork, ThatMoodleHasHadAgainSinceTheDownloadIsNotExported) {
  grade(from_moodle_, worksheet("Tuesday, 4 March 2031, 9:05 PM"));
  const Exported exported = fill(SheetFormat::moodle, worksheet("Thursday, 6 March 2031, 9:05 PM"));
  EXPECT_THAT(exported.left_blank, ElementsAre(HasSubstr("changed in Moodle after the download")));
}

TEST_F(LateWork, WhoseTimeCannotBeReadIsListedAndWaitsIfItIsMarked) {
  grade(from_moodle_, worksheet("06/03/31, 21:05"));
  EXPECT_THAT(doubt(), HasSubstr("`06/03/31, 21:05` cannot be read"));
  grade(from_moodle_, worksheet("06/03/31, 21:05", "Submitted for grading - 1 day 21 hours late"));
  EXPECT_EQ(scores().at("Sample A_7"), "waiting");
}

TEST_F(LateWork, FromD2lIsReadWithTheDayFirstToo) {
  grade({{"11-5 - Sample A - 9 March 2031 2105/indexing.cu", work(100)},
         {"12-5 - Sample B - Mar 9, 2031 905 PM/indexing.cu", work(100)},
         {"13-5 - Sample C - Mar 9, 2031 905 PM - Mar 1, 2031 905 PM - indexing.cu", work(100)}});
  EXPECT_EQ(scores(), Scores({{"Sample A_11", "50"}, {"Sample B_12", "50"}, {"Sample C_13", "50"}}));
}

TEST_F(LateWork, WhoseExtensionCannotBeReadWaitsForIt) {
  grade(from_moodle_, worksheet("7 March 2031, 9:05 PM", "Submitted - Extension granted until: 3/8/2031 23:59"));
  EXPECT_THAT(doubt(), HasSubstr("extension cannot be read"));
  EXPECT_EQ(scores().at("Sample A_7"), "waiting");
  adjust("Sample A", Action::extend, "2031-03-08 23:59");
  EXPECT_EQ(scores().at("Sample A_7"), "100");
}

TEST_F(LateWork, InTheWorksheetIsNotChargedToAFileThatWasDownloadedBefore) {
  grade(packed_on(3, from_moodle_));
  EXPECT_EQ(column(SheetFormat::moodle, worksheet("7 March 2031, 9:05 PM"), "Grade"), "");
  EXPECT_EQ(column(SheetFormat::moodle, worksheet("3 March 2031, 9:05 PM"), "Grade"), "100");
  grade(packed_on(8, from_moodle_));
  EXPECT_EQ(column(SheetFormat::moodle, worksheet("7 March 2031, 9:05 PM"), "Grade"), "70");
}

TEST_F(LateWork, ThatOnlyTheWorksheetShowsGetsNoZero) {
  grade({from_moodle_[0], {"Sample D_10_assignsubmission_file/report.pdf", ""}});
  plan.missing_is_zero = true;
  const std::string sheet = worksheet("-") +
                            "Participant 8,Sample B,Submitted,,6 March 2031 21:05,-\n"
                            "Participant 9,Sample C,No submission,,-,-\n"
                            "Participant 10,Sample D,Submitted,,3 March 2031 21:05,-\n";
  EXPECT_EQ(column(SheetFormat::moodle, sheet, "Grade"), "100,,0,0");
  EXPECT_TRUE(fill(SheetFormat::moodle, sheet).any_waiting);
}

TEST_F(LateWork, HasTheStaffsTimeOnlyForTheFileThatTheyGaveItFor) {
  const Packed first{"11-5 - Sample A - Mar 5, 2031 1205 AM/indexing.cu", work(50)};
  grade({first});
  adjust("Sample A", Action::submitted, "2031-03-04 23:00");
  grade({first});
  EXPECT_EQ(scores().at("Sample A_11"), "50");
  grade({first, {"11-5 - Sample A - Mar 12, 2031 905 PM/indexing.cu", work(100)}});
  EXPECT_EQ(scores().at("Sample A_11"), "20");
}

TEST_F(LateWork, ThatIsHandedInAgainWithNoTimeWaitsAgain) {
  grade({{"a_LATE_1_900_indexing.cu", work(50)}});
  grade({{"s2/indexing.cu", work(50)}, {"s3/indexing.cu", work(50)}});
  for (const char* student : {"a_1", "s2"}) adjust(student, Action::submitted, "2031-03-05 09:00");
  adjust("s3", Action::submitted, "2031-03-04 09:00");
  EXPECT_EQ(scores(), Scores({{"a_1", "45"}, {"s2", "45"}, {"s3", "50"}}));
  grade({{"a_LATE_1_950_indexing.cu", work(100)}});
  grade({{"s2/indexing.cu", work(100)}, {"s3/indexing.cu", work(100)}});
  EXPECT_EQ(scores(), Scores({{"a_1", "waiting"}, {"s2", "waiting"}, {"s3", "100"}}));
  adjust("a_1", Action::submitted, "2031-03-06 09:00");
  EXPECT_EQ(scores().at("a_1"), "80");
}

TEST_F(LateWork, FromCanvasIsNotTakenToBeWithinAnExtension) {
  grade({{"a_LATE_1_900_indexing.cu", work(100)}});
  adjust("1", Action::extend, "2031-03-06 23:59");
  EXPECT_EQ(scores().at("a_1"), "waiting");
  adjust("1", Action::submitted, "2031-03-07 09:00");
  EXPECT_EQ(scores().at("a_1"), "90");

  Term assuming("{due: 2031-03-04 23:59, percent_per_day: 10, assume_days: 3}");
  assuming.grade({{"a_LATE_1_900_indexing.cu", work(100)}});
  assuming.adjust("1", Action::extend, "2031-03-06 23:59");
  EXPECT_EQ(assuming.scores().at("a_1"), "90");
}

TEST_F(LateWork, ThatWasNeverSubmittedGetsItsZero) {
  grade(from_moodle_);
  plan.missing_is_zero = true;
  const std::string draft = "Participant 8,Sample B,Draft (not submitted),,6 March 2031 21:05,-\n";
  EXPECT_EQ(column(SheetFormat::moodle, worksheet("-") + draft, "Grade"), "100,0");
}

TEST_F(LateWork, ThatVersionOneStoredKeepsItsGrade) {
  grade(from_moodle_);
  run.manifest.accounts.at("Sample A_7").attempts.at("indexing")[0].version_1_delivery = "digest";
  EXPECT_EQ(column(SheetFormat::moodle, worksheet("7 March 2031, 9:05 PM"), "Grade"), "100");
}

TEST(WorksheetTimes, AreNotThoseOfAnotherAssignmentInASum) {
  Term term("{due: 2031-03-04 23:59, percent_per_day: 10}", {"indexing", "transpose"});
  term.grade({{"Red_3_assignsubmission_file/indexing.cu", work(100)}});
  term.grade({{"Red_3_assignsubmission_file/transpose.cu", work(100)}});
  const std::string sheet =
      "Identifier,Full name,Group,Grade,Last modified (submission)\nParticipant 7,Sample A,Red,,6 March 2031 21:05\n";
  EXPECT_EQ(term.column(SheetFormat::moodle, sheet, "Grade"), "80");
  EXPECT_THAT(term.fill(SheetFormat::moodle, sheet).notes, Contains(HasSubstr("late by the worksheet")));
  term.plan.labs = {"indexing", "transpose"};
  EXPECT_EQ(term.column(SheetFormat::moodle, sheet, "Grade"), "200");
}

}  // namespace
}  // namespace gridmark::testing
