#include "lms/export.h"

#include <gmock/gmock.h>

#include "support/errors.h"

namespace gridmark {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Export : public ::testing::Test {
 protected:
  Export() {
    gradebook_.labs = {{"matmul", 100}, {"wave", 100}};
    add("a", {"Sample A", {"1", "Participant 1"}}, 80.5);
  }

  Standing& add(const std::string& student, const Person& person, std::optional<double> score, double max_score = 100) {
    GradebookRow& row = gradebook_.rows.emplace_back(GradebookRow{student, person});
    row.labs["wave"] = {{RawGrade{Verdict::pass, 50, 100}, 50, 100}};
    return row.labs["matmul"] = {
               {RawGrade{score ? Verdict::pass : Verdict::unjudged, score, max_score}, score, max_score}};
  }
  Exported fill(SheetFormat format, const std::string& sheet) {
    write_file(folder_.path() / "sheet.csv", sheet);
    plan_.format = format;
    plan_.sheet = read_roster(folder_.path() / "sheet.csv");
    return export_grades(gradebook_, plan_);
  }

  TempFolder folder_;
  Gradebook gradebook_;
  ExportPlan plan_{.labs = {"matmul"}, .column = {{"matmul"}}};
};

TEST_F(Export, FillsCanvasAndLeavesEveryDoubtBlank) {
  add("b", {"Sample B", {"2"}}, std::nullopt);
  add("c", {"Sample C", {"3"}}, 85, 85);
  add("d", {"Sample D", {"4"}}, 10).excused = true;
  add("stranger", {"Stranger"}, 100);
  const Exported exported = fill(
      SheetFormat::canvas,
      "Student,ID,Section,Quiz (7),Lab 3: MatMul (8),matmul Current Score\n    Points Possible,,,5,10,(read only)\n"
      "\"A, Sample\",1,x,3,,\nB,2,x,,9,\nC,3,x,,,\nD,4,x,,,\nE,5,x,,6,\n");
  EXPECT_EQ(exported.csv,
            "Student,ID,Section,Quiz (7),Lab 3: MatMul (8),matmul Current Score\nPoints Possible,,,5,10,(read only)\n"
            "\"A, Sample\",1,x,3,8.05,\nB,2,x,,,\nC,3,x,,,\nD,4,x,,EX,\nE,5,x,,6,\n");
  EXPECT_THAT(exported.left_blank, ElementsAre(::testing::ContainsRegex("b: matmul is unjudged.*the sheet's 9"),
                                               HasSubstr("c: matmul is out of 85"),
                                               HasSubstr("stranger: matches no one"), HasSubstr("E: is on the sheet")));
  EXPECT_TRUE(exported.any_unjudged);
}

TEST_F(Export, AddsUpLabsInANewColumn) {
  plan_.labs = {"matmul", "wave"};
  plan_.column.titles = {"CUDA labs"};
  add("d", {"Sample D", {"4"}}, 10).excused = true;
  EXPECT_EQ(fill(SheetFormat::canvas, "Student;ID\r\nPoints Possible;\r\nA;1\r\nD;4\r\n").csv,
            "Student,ID,CUDA labs\nPoints Possible,,200\nA,1,130.5\nD,4,100\n");
}

TEST_F(Export, FillsMoodleUpToItsMaximum) {
  add("b", {"Sample B", {"Participant 2"}}, 105);
  EXPECT_EQ(fill(SheetFormat::moodle,
                 "\xef\xbb\xbfIdentifier,Grade,Maximum Grade,Last modified (grade)\nParticipant "
                 "2,,100.00,-\nParticipant 1,,100.00,-\n")
                .csv,
            "Identifier,Grade,Maximum Grade,Last modified (grade)\nParticipant 2,100,100.00,-\nParticipant "
            "1,80.5,100.00,-\n");
}

TEST_F(Export, FillsD2lByUniqueName) {
  const std::string header = "OrgDefinedId,Last Name,First Name,";
  EXPECT_EQ(fill(SheetFormat::d2l,
                 header + "matmul Points Grade <Numeric MaxPoints:20>,End-of-Line Indicator\n#900,A,Sample,,#\n")
                .csv,
            header + "matmul Points Grade <Numeric MaxPoints:20>,End-of-Line Indicator\n#900,A,Sample,16.1,#\n");
  EXPECT_EQ(fill(SheetFormat::d2l, header + "End-of-Line Indicator\n#900,A,Sample,#\n").csv,
            header + "matmul Points Grade,End-of-Line Indicator\n#900,A,Sample,80.5,#\n");
}

TEST_F(Export, GivesNoZeroWhileSomeonesWorkIsUnmatched) {
  add("nickname", {"nickname"}, 70);
  plan_.missing_is_zero = true;
  const std::string sheet = "Student,ID,matmul\nA,1,\nB,2,\nC,3,\n";
  EXPECT_EQ(fill(SheetFormat::canvas, sheet).csv, "Student,ID,matmul\nA,1,80.5\nB,2,\nC,3,\n");
  plan_.mapping = {{"nickname", "3"}};
  EXPECT_EQ(fill(SheetFormat::canvas, sheet).csv, "Student,ID,matmul\nA,1,80.5\nB,2,0\nC,3,70\n");
}

TEST_F(Export, GivesNoZeroToSomeoneOnTheRosterEither) {
  add("nickname", {"nickname"}, 70);
  gradebook_.rows.back().off_roster = true;
  add("2", {"Sample B", {"2"}}, std::nullopt).raw.reset();
  add("3", {"Sample C", {"3"}}, std::nullopt).raw.reset();
  plan_.missing_is_zero = true;
  EXPECT_THAT(export_grades(gradebook_, plan_).csv, HasSubstr("3,Sample C,,100,matmul is missing"));
  const std::string sheet = "Student,ID,matmul\nA,1,\nB,2,\nC,3,\n";
  const Exported withheld = fill(SheetFormat::canvas, sheet);
  EXPECT_EQ(withheld.csv, "Student,ID,matmul\nA,1,80.5\nB,2,\nC,3,\n");
  EXPECT_THAT(withheld.notes.back(), HasSubstr("the work of nickname matches no one"));
  plan_.mapping = {{"nickname", "3"}};
  EXPECT_EQ(fill(SheetFormat::canvas, sheet).csv, "Student,ID,matmul\nA,1,80.5\nB,2,0\nC,3,70\n");
}

TEST_F(Export, KeepsTheSheetsMarkOfSomeoneWhoHandedInNothing) {
  add("2", {"Sample B", {"2"}}, std::nullopt).raw.reset();
  for (const bool missing_is_zero : {false, true}) {
    plan_.missing_is_zero = missing_is_zero;
    EXPECT_EQ(fill(SheetFormat::canvas, "Student,ID,matmul\nA,1,7\nB,2,EX\nC,3,55\n").csv,
              "Student,ID,matmul\nA,1,80.5\nB,2,EX\nC,3,55\n");
  }
}

TEST_F(Export, LeavesTheColumnOfALabWithALongerName) {
  plan_.column.rivals = {"matmul", "matmul-tiled"};
  EXPECT_EQ(fill(SheetFormat::canvas, "Student,ID,Lab 4: matmul-tiled (9)\nA,1,7\n").csv,
            "Student,ID,Lab 4: matmul-tiled (9),matmul\nA,1,7,80.5\n");
  EXPECT_EQ(fill(SheetFormat::canvas, "Student,ID,Lab 3: matmul (8),Lab 4: matmul-tiled (9)\nA,1,,7\n").csv,
            "Student,ID,Lab 3: matmul (8),Lab 4: matmul-tiled (9)\nA,1,80.5,7\n");
}

TEST_F(Export, ScalesToTheSheetsMaximumOrSaysThatItIsUnreadable) {
  EXPECT_THAT(fill(SheetFormat::canvas, "matmul,ID,Student\n1.0E+01,,Points Possible\n,1.0,A\n").csv,
              HasSubstr("8.05,1.0,A"));
  EXPECT_THROW(fill(SheetFormat::canvas, "Student,ID,matmul\nPoints Possible,,\"1,000\"\nA,1,\n"), SetupError);
  EXPECT_THROW(fill(SheetFormat::moodle, "Identifier,Grade,Maximum Grade\nParticipant 1,,#REF!\n"), SetupError);
}

TEST_F(Export, RefusesAnotherLmssSheetAndADoubtfulColumn) {
  EXPECT_THROW(fill(SheetFormat::moodle, "Student,ID\nA,1\n"), SetupError);
  EXPECT_THROW(fill(SheetFormat::canvas, "Student,ID,matmul code (1),matmul report (2)\nA,1,,\n"), SetupError);
}

}  // namespace
}  // namespace gridmark
