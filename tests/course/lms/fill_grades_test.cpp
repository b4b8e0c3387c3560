#include "course/term.h"
#include "support/errors.h"

namespace gridmark::testing {
namespace {

using enum SheetFormat;

class Export : public ::testing::Test, public Term {
 protected:
  Export() : Term("{due: 2031-03-04 23:59, percent_per_day: 10, assume_days: 1}", {"indexing", "transpose"}) {
    grade({{"a_1_900_indexing.cu", work(80)}, {"a_1_901_transpose.cu", work(50)}});
  }

  void hand_in_unjudged(const std::string& who) {
    grade({{who + "_950_indexing.cu", work(1)}, {who + "_951_indexing-1.cu", work(2)}});
  }
};

TEST_F(Export, FillsCanvasWithTheIdsAndItsOwnColumnOnly) {
  hand_in_unjudged("b_2");
  grade({{"d_4_904_indexing.cu", work(10)}, {"stranger_9_905_indexing.cu", work(10)}});
  adjust("4", Action::excuse);
  const Exported exported =
      fill(canvas,
           "Student,ID,SIS User ID,Section,Notes,Quiz (7),Lab 3: Indexing (8),indexing Current Score\n"
           "    Points Possible,,,,,5,10,(read only)\nA,1,=7,-x,hi,3,,\nB,2,,x,,,,\nD,4,,x,,,,\nE,5,,x,,,6,\n");
  EXPECT_EQ(exported.csv,
            "Student,ID,SIS User ID,Section,Lab 3: Indexing (8)\n    Points "
            "Possible,,,,10\nA,1,=7,-x,8\nB,2,,x,\nD,4,,x,EX\nE,5,,x,6\n");
  EXPECT_THAT(exported.changes, ElementsAre("a_1: blank -> 8", "d_4: blank -> EX"));
  EXPECT_THAT(exported.left_blank,
              ElementsAre(HasSubstr("E: handed in nothing, so the sheet's 6 stays"),
                          HasSubstr("b_2: indexing is unjudged"), HasSubstr("stranger_9: matches no one")));
  EXPECT_TRUE(exported.any_waiting);
}

TEST_F(Export, AddsUpLabsInANewColumnAndNamesThem) {
  plan.labs = {"indexing", "transpose"};
  plan.column.titles = {"CUDA labs"};
  grade({{"d_4_904_transpose.cu", work(50)}});
  adjust("4", Action::excuse);
  const Exported exported = fill(canvas, "Student;ID\r\nPoints Possible;\r\nA;1\r\nD;4\r\n");
  EXPECT_EQ(exported.csv, "Student,ID,CUDA labs\nPoints Possible,,200\nA,1,130\nD,4,100\n");
  EXPECT_THAT(exported.notes, Contains("added up indexing + transpose, out of 200"));
}

TEST_F(Export, KeepsAnExcusalAndAGradeFromElsewhereUnlessToldOtherwise) {
  for (const std::string before : {"EX", "55"}) {
    const std::string sheet = "Student,ID,indexing (5)\nA,1," + before + "\n";
    plan.overwrite = false;
    const Exported kept = fill(canvas, sheet);
    EXPECT_EQ(kept.csv, sheet);
    EXPECT_THAT(kept.left_blank, ElementsAre(HasSubstr("would get 80, but the sheet's " + before)));
    plan.overwrite = true;
    EXPECT_THAT(fill(canvas, sheet).changes, ElementsAre("a_1: " + before + " -> 80"));
  }
}

TEST_F(Export, ReplacesWhatItExportedItself) {
  EXPECT_EQ(column(canvas, "Student,ID\nA,1\n"), "80");
  adjust("1", Action::points, "5");
  const std::string fresh = "Student,ID,indexing (5)\nRenamed,1,80.00\n";
  EXPECT_THAT(fill(canvas, fresh).changes, ElementsAre("a_1: 80.00 -> 85"));
  hand_in_unjudged("a_1");
  EXPECT_EQ(column(canvas, fresh), "");
  EXPECT_EQ(column(canvas, "Student,ID,indexing (5)\nA,1,81\n"), "81");
}

TEST_F(Export, WarnsThatCanvasTakesItsOwnPenaltyToo) {
  const auto warns = Contains(HasSubstr("late policy in Canvas"));
  EXPECT_THAT(fill(canvas, "Student,ID\nA,1\n").notes, ::testing::Not(warns));
  grade({{"a_LATE_1_990_indexing.cu", work(80)}});
  EXPECT_THAT(fill(canvas, "Student,ID\nA,1\n").notes, warns);
}

TEST_F(Export, PassesMoodlesTextThroughAndFillsUpToItsMaximum) {
  grade({{"Sample B_2_assignsubmission_file/indexing.cu", work(105)}});
  const std::string header = "Identifier,Grade,Maximum Grade,Last modified (grade),Feedback comments\n";
  const std::string rest = ",100.00,-,\"- see me\r\n =soon \"\n";
  const Exported exported = fill(moodle, "\xef\xbb\xbf" + header + "Participant 2," + rest);
  EXPECT_EQ(exported.csv, header + "Participant 2,100" + rest);
  EXPECT_THAT(exported.notes, Contains(HasSubstr("download a fresh one")));
}

TEST_F(Export, DoesNotClaimToClearAGradeInMoodle) {
  grade({{"Sample B_2_assignsubmission_file/indexing.cu", work(55)}});
  fill(moodle, "Identifier,Grade\nParticipant 2,\n");
  adjust("Sample B_2", Action::excuse);
  const Exported exported = fill(moodle, "Identifier,Grade\nParticipant 2,55.00\n");
  EXPECT_THAT(exported.changes, IsEmpty());
  EXPECT_THAT(exported.left_blank, Contains(HasSubstr("Moodle skips a blank, so its 55.00 stays")));
}

TEST_F(Export, FillsAGermanWorksheet) {
  grade({{"Muster Eins_701_assignsubmission_file/indexing.cu", work(50)}});
  const std::string header = "ID,Vollst\u00e4ndiger Name,Bewertung,Bestwertung\n";
  EXPECT_EQ(fill(moodle, header + "Teilnehmer/in701,Muster Eins,,\"15,00\"\n").csv,
            header + "Teilnehmer/in701,Muster Eins,7.5,\"15,00\"\n");
}

TEST_F(Export, FillsD2lByUniqueNameAndLeavesTheNamesOut) {
  grade({{"11-5 - Sample B - Mar 4, 2031 905 PM/indexing.cu", work(50)}});
  const std::string column = "indexing Points Grade <Numeric MaxPoints:20>";
  EXPECT_EQ(fill(d2l, "OrgDefinedId,Last Name,First Name,Email,Quiz Points Grade," + column +
                          ",End-of-Line Indicator\n#900,B,Sample,b@x,3,,#\n")
                .csv,
            "OrgDefinedId," + column + ",End-of-Line Indicator\n#900,10,#\n");
  EXPECT_EQ(fill(d2l, "OrgDefinedId,Last Name,First Name\n#900,B,Sample\n").csv,
            "OrgDefinedId,indexing Points Grade,End-of-Line Indicator\n#900,50,#\n");
}

TEST_F(Export, ScalesToBlackboardsMaximumAndQuotesEveryCell) {
  grade({{"Lab_sb2_attempt_2031-03-04-20-00-00_indexing.cu", work(50)}});
  EXPECT_EQ(fill(csv,
                 "Last Name,Username,Last Access,Quiz [Total Pts: 5 Score] |12,indexing [Total Pts: 10 Score] |123456\n"
                 "B,sb2,never,3,Needs Grading\n")
                .csv,
            "\"Last Name\",\"Username\",\"indexing [Total Pts: 10 Score] |123456\"\n\"B\",\"sb2\",\"5\"\n");
}

TEST_F(Export, GivesNoZeroWhileSomeonesWorkIsUnmatched) {
  const std::string sheet = "Student,ID,indexing\nA,1,\nB,2,\nC,3,\nD,4,EX\n";
  grade({{"nickname/indexing.cu", work(70)}}, sheet);
  plan.missing_is_zero = true;
  EXPECT_THAT(export_table(gradebook(), {plan}).csv, HasSubstr("3,C,,100,indexing is missing"));
  const Exported withheld = fill(canvas, sheet);
  EXPECT_EQ(withheld.csv, "Student,ID,indexing\nA,1,80\nB,2,\nC,3,\nD,4,EX\n");
  EXPECT_THAT(withheld.notes, Contains(HasSubstr("the work of nickname matches no one")));
  plan.overwrite = true;
  EXPECT_EQ(fill(canvas, sheet, {{"nickname", "3"}}).csv, "Student,ID,indexing\nA,1,80\nB,2,0\nC,3,70\nD,4,EX\n");
}

TEST_F(Export, LeavesTheColumnOfALabWithALongerName) {
  plan.column.rivals = {"indexing", "indexing-tiled"};
  EXPECT_EQ(fill(canvas, "Student,ID,Lab 4: indexing-tiled (9)\nA,1,7\n").csv, "Student,ID,indexing\nA,1,80\n");
}

TEST_F(Export, TakesNoQuizForTheLab) {
  EXPECT_THROW(fill(canvas, "Student,ID,Quiz 2: indexing (7),Lab 1 (8)\nA,1,,\n"), SetupError);
  EXPECT_EQ(fill(canvas, "Student,ID,Quiz 2: indexing (7),HW1 indexing (8)\nA,1,,\n").csv,
            "Student,ID,HW1 indexing (8)\nA,1,80\n");
  plan.column.titles = {"Quiz 2: indexing"};
  EXPECT_EQ(column(canvas, "Student,ID,Quiz 2: indexing (7)\nA,1,\n"), "80");
}

TEST_F(Export, ScalesToTheSheetsMaximumOrSaysThatItIsUnreadable) {
  EXPECT_THAT(fill(canvas, "indexing,ID,Student\n1.0E+01,,Points Possible\n,1.0,A\n").csv, HasSubstr("8,1.0,A"));
  EXPECT_THROW(fill(canvas, "Student,ID,indexing\nPoints Possible,,\"1,000\"\nA,1,\n"), SetupError);
  EXPECT_THROW(fill(moodle, "Identifier,Grade,Maximum Grade\nParticipant 1,,#REF!\n"), SetupError);
}

TEST_F(Export, RefusesAnotherLmssSheetAndADoubtfulColumn) {
  EXPECT_THROW(fill(moodle, "Student,ID\nA,1\n"), SetupError);
  EXPECT_THROW(fill(canvas, "Student,ID,Lab 1: indexing (1),Lab 2: indexing (2)\nA,1,,\n"), SetupError);
  plan.column.titles = {"ID"};
  EXPECT_THROW(fill(canvas, "Student,ID\nA,1\n"), SetupError);
}

TEST(ExportLog, TellsApartTwoColumnsOfOneTitle) {
  Term term;
  term.grade({{"a_1_900_indexing.cu", work(50)}});
  EXPECT_EQ(term.column(canvas, "Student,ID,indexing (1)\nA,1,\n"), "50");
  term.adjust("1", Action::points, "5");
  EXPECT_EQ(term.column(canvas, "Student,ID,indexing (2)\nA,1,50\n"), "50");
  EXPECT_EQ(term.column(canvas, "Student,ID,Lab 1: indexing (1)\nA,1,50\n"), "55");
}

TEST(ExportLog, MakesNoExcusalTheRunsOwn) {
  Term term;
  term.grade({{"a_1_900_indexing.cu", work(50)}});
  term.adjust("1", Action::excuse);
  EXPECT_EQ(term.column(canvas, "Student,ID\nA,1\n"), "EX");
  term.adjust("1", Action::clear);
  EXPECT_EQ(term.column(canvas, "Student,ID,indexing\nA,1,EX\n"), "EX");
}

TEST(SheetsMaximum, MaySetOffItsThousands) {
  Term term;
  term.grade({{"a_1_900_indexing.cu", work(50)}});
  for (const std::string maximum : {"1,000.00", "1.000,00"})
    EXPECT_EQ(term.column(canvas, "Student,ID,indexing\nPoints Possible,,\"" + maximum + "\"\nA,1,\n"), "500");
  EXPECT_EQ(term.column(csv, "Username,indexing [Total Pts: up to 10 Score] |7\n1,\n"), "5");
}

}  // namespace
}  // namespace gridmark::testing
