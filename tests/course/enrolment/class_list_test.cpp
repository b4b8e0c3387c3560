// Tests that each piece of work is matched with the right student, across downloads, rosters and sheets.
#include <fmt/format.h>

#include "course/term.h"
#include "support/errors.h"

namespace gridmark::testing {
namespace {

using enum SheetFormat;

constexpr const char* kMoodleHeader = "Identifier,Full name,Group,Grade,Maximum Grade\n";

TEST(Rename, KeepsOneRowAndItsAdjustments) {
  Term term;
  term.grade({{"alphasample_41_900_indexing.cu", work(0)}});
  term.adjust("alphasample_41", Action::points, "7");
  term.grade({{"omegasample_41_950_indexing.cu", work(50)}});
  EXPECT_EQ(term.scores(), Scores({{"omegasample_41", "57"}}));
  term.adjust("alphasample_41", Action::points, "9");
  EXPECT_EQ(term.column(canvas, "Student,ID\n\"Omega, Sample\",41\n"), "59");
}

TEST(Rename, IsFollowedInD2lAndMoodle) {
  Term in_d2l;
  in_d2l.grade({{"11-5 - Sample New - Mar 5, 2031 905 PM/indexing.cu", work(80)}});
  in_d2l.grade({{"11-5 - Sample Old - Mar 4, 2031 905 PM/indexing.cu", work(20)}});
  EXPECT_EQ(in_d2l.scores(), Scores({{"Sample New_11", "80"}}));
  Term in_moodle;
  in_moodle.grade({{"Sample Old_7_assignsubmission_file/indexing.cu", work(20)}});
  EXPECT_EQ(in_moodle.column(moodle, "Identifier,Full name,Grade\nParticipant 7,Sample New,\n"), "20");
}

TEST(Rename, OfAnAddressIsFollowedByTheStudentNumberUnlessTwoShareIt) {
  const auto record = [](int id, const std::string& email, const std::string& sid) {
    return "submission_" + std::to_string(id) + ": {':created_at': '2031-03-0" + std::to_string(id) +
           " 12:00:00 Z', ':submitters': [{':email': " + email + ", ':sid': '" + sid + "'}]}\n";
  };
  Term term;
  term.grade({{"submission_metadata.yml", record(1, "old@x", "77") + record(2, "b@x", "5") + record(3, "c@x", "5")},
              {"submission_1/indexing.cu", work(10)},
              {"submission_2/indexing.cu", work(20)},
              {"submission_3/indexing.cu", work(30)}});
  term.grade({{"submission_metadata.yml", record(4, "new@x", "77")}, {"submission_4/indexing.cu", work(40)}});
  EXPECT_EQ(term.scores(), Scores({{"b@x", "20"}, {"c@x", "30"}, {"new@x", "40"}}));
}

TEST(Namesake, WithAnotherIdGetsNothing) {
  Term term;
  term.grade({{"asample_41_900_indexing.cu", work(80)}});
  EXPECT_EQ(term.column(canvas, "Student,ID\n\"A, Sample\",77\n"), "");
  term.grade({{"asample_41_900_indexing.cu", work(80)}}, "name,id\nSample A,77\n");
  EXPECT_EQ(term.scores(), Scores({{"77", "missing"}, {"asample_41", "80"}}));
}

TEST(Namesake, WhoHasDroppedLeavesTheirWorkToNoOne) {
  const std::vector<Packed> files{{"11-5 - Sample A - Mar 4, 2031 905 PM/indexing.cu", work(80)}};
  Term term;
  term.grade(files, "OrgDefinedId,name\n900,Sample A\n");
  term.grade(files, "OrgDefinedId,name\n901,Sample A\n");
  EXPECT_EQ(term.scores().at("901"), "missing");
}

TEST(Rosters, WithTheInstitutionsOwnNumbersMatchByName) {
  Term term;
  term.grade({{"asample_41_900_indexing.cu", work(80)}, {"bsample_42_901_indexing.cu", work(70)}},
             "name,id\nSample A,20310001\nSample B,20310002\n");
  EXPECT_EQ(term.scores(), Scores({{"asample_41", "80"}, {"bsample_42", "70"}}));
}

TEST(Rosters, MayChangeTheirColumnsAndDropPeopleWithAdjustments) {
  const std::vector<Packed> files{{"s1/indexing.cu", work(80)}};
  Term term;
  term.grade(files, "id,name\ns1,Sample A\ns2,Sample B\ns3,Sample C\ns4,Sample D\n");
  term.adjust("s2", Action::excuse);
  term.adjust("s3", Action::override, "55");
  term.grade(files, "email,name\na@x,Sample A\nc@x,Sample C\n");
  EXPECT_EQ(term.scores(), Scores({{"s1", "80"}, {"s2", "excused"}, {"s3", "55"}}));
  EXPECT_EQ(term.column(csv, "email,indexing\nc@x,\na@x,\n"), "55,80");
  term.adjust("s2", Action::clear);
  EXPECT_FALSE(term.scores().contains("s2"));
}

TEST(Adjustments, OfALargeClassEachReachTheirStudent) {
  constexpr int kStudents = 5000;
  std::string roster = "id,email\n";
  std::vector<Adjustment> adjustments;
  Scores expected;
  for (int i = 0; i < kStudents; ++i) {
    roster += fmt::format("s{0},s{0}@x\n", i);
    const std::string& score = expected[fmt::format("s{}", i)] = std::to_string(i % 101);
    adjustments.push_back(make_adjustment(fmt::format("s{}@x", i), "indexing", Action::override, score, "why"));
  }
  Term term;
  term.grade({{"s0/indexing.cu", work(10)}}, roster);
  term.run.save_adjustments(adjustments);
  EXPECT_EQ(term.scores(), expected);
}

TEST(Ids, OfOneKindAreNotTakenForAnothers) {
  Term term;
  term.grade({{"asample_41_900_indexing.cu", work(80)}});
  EXPECT_EQ(term.column(canvas, "Student,ID,SIS User ID\n\"B, Sample\",42,41\n\"A, Sample\",41,42\n"), ",80");
  EXPECT_EQ(term.column(canvas, "Student,ID,SIS User ID\n\"B, Sample\",42,41\n"), "");
}

TEST(Ids, ThatAStudentAddsToTheirNameTakeNoOnesPlace) {
  Term term;
  term.grade({{"11-5 - Sample A (sb2) - Mar 4, 2031 905 PM/indexing.cu", work(0)}});
  EXPECT_EQ(term.column(d2l, "Username,Last Name,First Name\nsa1,A,Sample\nsb2,B,Sample\n", "indexing Points Grade"),
            ",");
}

TEST(Folders, WhoseNamesLookAlikeStayTwoPeople) {
  Term term;
  term.grade({{"7/indexing.cu", work(10)},
              {"007/indexing.cu", work(20)},
              {"s1/indexing.cu", work(30)},
              {"S1/indexing.cu", work(40)}},
             "id\n7\n007\ns1\nS1\n");
  EXPECT_EQ(term.scores(), Scores({{"7", "10"}, {"007", "20"}, {"s1", "30"}, {"S1", "40"}}));
}

TEST(Groups, AreNotMadeOfPlaceholdersOrOfLabelsThatLookAlike) {
  for (const char* labels : {"N/A\ns2,N/A", "none\ns2,None", "-\ns2,-", "0\ns2,0", "No group\ns2,No group",
                             "Team 1-12\ns2,Team 11-2", "A+\ns2,A-", "C++\ns2,C#"}) {
    Term term;
    term.grade({{"s1/indexing.cu", work(80)}}, "id,group\ns1," + std::string(labels) + "\n");
    EXPECT_EQ(term.scores().at("s2"), "missing") << labels;
  }
}

TEST(Groups, ShareAFileAndSayWhoseItIs) {
  Term term;
  term.grade({{"s1/indexing.cu", work(80)},
              {"team_2/indexing.cu", work(60)},
              {"s4/indexing.cu", work(1)},
              {"s5/indexing.cu", work(2)}},
             "id,group\ns1,Team 1\ns2,team1\ns3,Team 2\ns4,C\ns5,C\ns6,C\n");
  EXPECT_EQ(term.scores(),
            Scores({{"s1", "80"}, {"s2", "80"}, {"s3", "60"}, {"s4", "1"}, {"s5", "2"}, {"s6", "unjudged"}}));
  EXPECT_THAT(term.gradebook().rows[1].labs.at("indexing").notes, ElementsAre("the group's file, from s1"));
}

TEST(Groups, KeepTheFileOfAMemberWhoDrops) {
  Term term;
  term.grade({{"s1/indexing.cu", work(80)}}, "id,group\ns1,A\ns2,A\n");
  term.grade({{"s1/indexing.cu", work(80)}}, "id,group\ns2,A\n");
  EXPECT_EQ(term.scores().at("s2"), "80");
}

TEST(Groups, WhoseLabelIsAlsoSomeonesIdAreLeftToTheStaff) {
  Term term;
  term.grade({{"2/indexing.cu", work(80)}}, "id,group\n1,2\n2,1\n");
  term.plan.missing_is_zero = true;
  EXPECT_EQ(term.column(csv, "id,indexing\n1,\n2,\n"), ",");
}

TEST(CanvasGroups, GetNoZerosUntilARosterTiesThemToTheirMembers) {
  const std::vector<Packed> files{{"projectgroup1_41_907_indexing.cu", work(80)}};
  const std::string sheet = "Student,ID\n\"A, Sample\",41\n\"B, Sample\",42\n\"C, Sample\",43\n";
  Term term;
  term.grade(files);
  term.plan.missing_is_zero = true;
  EXPECT_EQ(term.column(canvas, sheet), "80,,");
  EXPECT_THAT(term.fill(canvas, sheet).notes, Contains(HasSubstr("roster that has groups")));
  EXPECT_THAT(term.fill(canvas, sheet, {{"projectgroup1_41", "41"}}).csv, HasSubstr("42,0\n"));
  term.grade(files, "id,group\n41,Project Group 1\n42,Project Group 1\n43,Project Group 2\n");
  term.grade({{"projectgroup1_42_950_indexing.cu", work(90)}});
  EXPECT_EQ(term.column(canvas, sheet), "90,90,0");
}

TEST(CanvasGroups, WithANumberInTheirNameGiveNoOneThatId) {
  const std::vector<Packed> files{{"team_2_41_907_indexing.cu", work(80)}, {"warp_2_143_908_indexing.cu", work(60)}};
  const std::string sheet = "Student,ID\n\"Z, Sample\",2\n\"A, Sample\",41\n\"C, Sample\",143\n";
  Term term;
  term.grade(files);
  EXPECT_EQ(term.column(canvas, sheet), ",,");
  term.grade(files, "id,group\n2,Other\n41,Team_2\n143,Warp_2\n");
  EXPECT_EQ(term.column(canvas, sheet), ",80,60");
}

TEST(CanvasNames, OfFilesChangeNeitherWhoseTheyAreNorWhenTheyCame) {
  Term term("{due: 2031-03-04, percent_per_day: 10, assume_days: 1}");
  term.grade({{"asample_41_900_indexing.cu", work(100)},
              {"bsample_LATE_42_901_41_999_indexing.cu", work(50)},
              {"csample_43_902_x_LATE_41_999_indexing.cu", work(30)}});
  EXPECT_EQ(term.column(canvas, "Student,ID\n\"A, Sample\",41\n\"B, Sample\",42\n\"C, Sample\",43\n"), "100,45,30");
}

TEST(CanvasNames, OfFilesDoNotMakeTheDownloadAnotherLmss) {
  for (const std::string file :
       {"x_sb2_attempt_2031-03-01-00-00-00_indexing.cu", "8_assignsubmission_file_indexing.cu"}) {
    Term term;
    term.grade({{"asample_41_900_" + file, work(80)}});
    EXPECT_EQ(term.scores(), Scores({{"asample_41", "80"}}));
  }
}

TEST(MoodleGroups, GoToTheirMembersAndNotToWhoeverHasTheirNumber) {
  const std::string rows =
      "Participant 12,Sample B,Blue,,100\nParticipant 13,Sample C,Red,,100\nParticipant 14,Sample D,Red,,100\n";
  for (const char* header : {kMoodleHeader, "Identifiant,Nom complet,Groupe,Note,Note maximale\n",
                             "Identifier,Nimi,Ryhm\u00e4,Grade,Max\n"}) {
    Term term;
    term.grade({{"Red_12_assignsubmission_file/indexing.cu", work(100)},
                {"Blue_13_assignsubmission_file/indexing.cu", work(20)}});
    term.adjust("Blue_13", Action::points, "5");
    const std::string upload = term.fill(moodle, header + rows).csv;
    EXPECT_THAT(
        upload,
        HasSubstr("Sample B,Blue,25,100\nParticipant 13,Sample C,Red,100,100\nParticipant 14,Sample D,Red,100,"))
        << header;
  }
}

TEST(MoodleGroups, ThatTheSheetDoesNotNameGiveNoGradeAndNoZero) {
  Term term;
  term.grade({{"Red_12_assignsubmission_file/indexing.cu", work(100)}});
  term.plan.missing_is_zero = true;
  EXPECT_EQ(term.column(moodle,
                        kMoodleHeader +
                            std::string("Participant 12,Sample B,Blue,,100\nParticipant 13,Sample C,Crimson,,100\n"),
                        "Grade"),
            ",");
}

TEST(MoodleNumbers, DifferFromOneAssignmentToTheNext) {
  const std::string header = "Identifier,Full name,Email address,Grade\n";
  Term term("", {"indexing", "transpose"});
  term.grade({{"Sample A_7_assignsubmission_file/indexing.cu", work(80)}}, header + "Participant 7,Sample A,a@x,\n");
  term.grade({{"Sample A_31_assignsubmission_file/transpose.cu", work(60)}}, header + "Participant 31,Sample A,a@x,\n");
  ASSERT_EQ(term.gradebook().rows.size(), 1);
  EXPECT_EQ(term.column(moodle, header + "Participant 7,Sample A,a@x,\n"), "80");
}

TEST(Blackboard, KeepsUsernamesWithUnderscoresApart) {
  Term term;
  term.grade({{"Lab_1_ann_lee_attempt_2031-03-04-20-00-00_indexing.cu", work(100)},
              {"Lab_1_bo_lee_attempt_2031-03-04-21-00-00_indexing.cu", work(0)}});
  term.grade({{"Lab_1_cy_lee_attempt_2031-03-04-22-00-00_indexing.cu", work(50)}});
  EXPECT_EQ(term.scores(), Scores({{"ann_lee", "100"}, {"bo_lee", "0"}, {"cy_lee", "50"}}));
}

TEST(Blackboard, TakesTheUsernameFromTheReceipt) {
  Term term;
  term.grade(
      {{"my_lab_ann_lee_attempt_2031-03-04-20-00-00_indexing.cu", work(100)},
       {"my_lab_ann_lee_attempt_2031-03-04-20-00-00.txt", "Name: Sample (A) (ann_lee)\r\nComments:\r\nName: B (lee)"},
       {"my_lab_ann_wu_attempt_2031-03-04-20-00-00_indexing.cu", work(50)}});
  EXPECT_EQ(term.scores(), Scores({{"ann_lee", "100"}, {"ann_wu", "50"}}));
}

TEST(Blackboard, NamesOfFilesChangeNeitherWhoseTheyAreNorWhenTheyCame) {
  Term term("{due: 2031-03-04 23:59, percent_per_day: 10}");
  term.grade({{"Lab_cy1_attempt_2031-03-04-20-00-00_indexing.cu", work(100)},
              {"Lab_ed3_attempt_2031-03-04-20-00-00_x_cy1_attempt_2031-03-04-23-00-00_indexing.cu", work(10)},
              {"Lab_fi4_attempt_2031-03-09-20-00-00_Lab_fi4_attempt_2031-03-01-20-00-00_indexing.cu", work(100)}});
  EXPECT_EQ(term.scores(), Scores({{"cy1", "100"}, {"ed3", "10"}, {"fi4", "50"}}));
}

TEST(Blackboard, TiesARenamedFileToItsStudentByTheReceiptAndNotByAComment) {
  const std::string files = "Files:\n\tOriginal filename: indexing.cu\n\tFilename: renamed_17.cu\n\n";
  Term term;
  term.grade({{"Lab_sa1_attempt_2031-03-04-20-00-00.txt", "Name: Sample A (sa1)\n\n" + files},
              {"Lab_sb2_attempt_2031-03-04-20-00-00.txt",
               "Name: Sample B (sb2)\nComments:\n" + files + "Files:\nNo files were attached.\n"},
              {"renamed_17.cu", work(80)}});
  EXPECT_EQ(term.scores(), Scores({{"sa1", "80"}, {"sb2", "missing"}}));
}

TEST(StrayFile, WithholdsZerosUntilItIsSomeones) {
  const std::string sheet = "Username,indexing\nsa1,\nsb2,\nsc3,\n";
  Term term;
  term.plan.missing_is_zero = true;
  term.grade(
      {{"Lab_sa1_attempt_2031-03-04-20-00-00_indexing.cu", work(90)}, {"renamed_17.cu", work(80)}, {"notes.txt", "x"}});
  EXPECT_EQ(term.column(csv, sheet), "90,,");
  term.grade({{"sb2/indexing.cu", work(80)}});
  EXPECT_EQ(term.column(csv, sheet), "90,80,0");
}

TEST(Mapping, ThatMatchesNoOneIsAnError) {
  const std::string sheet = "Student,ID\nA,1\nB,2\n";
  Term term;
  term.grade({{"nickname/indexing.cu", work(70)}, {"other/indexing.cu", work(60)}});
  EXPECT_THROW(term.fill(canvas, sheet, {{"nickname", "9"}}), SetupError);
  EXPECT_THROW(term.fill(canvas, sheet, {{"nobody", "1"}}), SetupError);
  EXPECT_THROW(term.fill(canvas, sheet, {{"nickname", "1"}, {"other", "1"}}), SetupError);
  EXPECT_THAT(term.fill(canvas, sheet, {{"nickname", "9", true}}).notes,
              Contains(HasSubstr("matches no one on the sheet")));
}

TEST(Mapping, BringsTheAdjustmentsOfTheRostersRow) {
  Term term;
  term.grade({{"nickname/indexing.cu", work(70)}}, "Student,ID\nA,1\n");
  term.adjust("1", Action::points, "5");
  EXPECT_EQ(term.fill(canvas, "Student,ID\nA,1\n", {{"nickname", "1"}}).csv, "Student,ID,indexing\nA,1,75\n");
}

TEST(Namesake, WhomOnlyTheSheetHasLeavesBothBlank) {
  Term term;
  term.plan.missing_is_zero = true;
  const std::string one = "Username,Last Name,First Name\nsa1,A,Sample\n";
  term.grade({{"12-5 - Sample A - Mar 3, 2031 905 PM/indexing.cu", work(80)}}, one);
  EXPECT_EQ(term.column(SheetFormat::csv, one), "80");
  EXPECT_EQ(term.column(SheetFormat::csv, one + "sa2,A,Sample\n"), ",");
}

TEST(Groups, OfOneLabAreNotChangedByTheRosterOfAnother) {
  Term term({}, {"indexing", "transpose"});
  const std::string sheet = "id\ns1\ns2\ns3\ns4\n";
  term.grade({{"s1/indexing.cu", work(10)}, {"s3/indexing.cu", work(30)}}, "id,group\ns1,A\ns2,A\ns3,B\ns4,\n");
  term.grade({{"s1/transpose.cu", work(50)}, {"s3/transpose.cu", work(70)}, {"s3/indexing.cu", stub_of("indexing")}},
             "id,group\ns1,A\ns2,B\ns3,B\ns4,A\n");
  term.grade({{"s3/indexing.cu", work(35)}});
  EXPECT_EQ(term.column(SheetFormat::csv, sheet), "10,10,35,");
  term.plan.labs = {"transpose"};
  EXPECT_EQ(term.column(SheetFormat::csv, sheet), "50,70,70,50");
  term.grade({{"s1/transpose.cu", work(50)}}, "id,group\ns1,A\ns2,A\ns3,B\ns4,B\n");
  EXPECT_EQ(term.column(SheetFormat::csv, sheet), "50,50,70,70");
}

TEST(Groups, AreNotMadeOfMoodlesWordsForNone) {
  for (const std::string words : {"Not a member of any group", "Member of more than one group", "Grupo por defecto",
                                  "Pas de groupe", "Sem grupo", "Grupo padrão", "None yet", "k.A."}) {
    Term term;
    term.grade({{"s1/indexing.cu", work(10)}}, fmt::format("id,group\ns1,{0}\ns2,{0}\n", words));
    EXPECT_EQ(term.scores().at("s2"), "missing") << words;
  }
}

TEST(Blackboard, KnowsUsernamesFromEarlierDownloads) {
  Term term;
  term.grade({{"Lab1_a_b_attempt_2031-03-04-21-05-00_indexing.cu", work(10)},
              {"Lab1_b_attempt_2031-03-04-21-05-00_indexing.cu", work(20)}});
  term.grade({{"Lab1_a_b_attempt_2031-03-06-21-05-00_indexing.cu", work(30)},
              {"Lab1_a_c_attempt_2031-03-06-21-05-00_indexing.cu", work(40)}});
  EXPECT_EQ(term.scores(), Scores({{"a_b", "30"}, {"a_c", "40"}, {"b", "20"}}));
}

TEST(MoodleNumbers, OfAnotherAssignmentContradictNoName) {
  const std::string second = "Identifier,Full name,Grade\nParticipant 31,Sample A,\nParticipant 32,Sample B,\n";
  for (const std::string& roster : {second, std::string()}) {
    Term term("", {"indexing", "transpose"});
    term.grade({{"Sample A_7_assignsubmission_file/indexing.cu", work(80)},
                {"Sample B_8_assignsubmission_file/indexing.cu", work(10)}});
    term.grade({{"Sample B_32_assignsubmission_file/transpose.cu", work(60)}}, roster);
    term.plan.labs = {"indexing", "transpose"};
    term.plan.missing_is_zero = true;
    EXPECT_EQ(term.column(moodle, second), "80,70");
  }
}

TEST(MoodleGroups, OfTheLabsOwnRosterOutlastAChangeOfTeams) {
  const std::string header = "Identifier,Full name,Group,Grade\n";
  const std::string first = header + "Participant 7,Sample A,Red,\nParticipant 8,Sample B,Blue,\n";
  const std::string swapped = header + "Participant 7,Sample A,Blue,\nParticipant 8,Sample B,Red,\n";
  Term term("", {"indexing", "transpose"});
  term.grade(
      {{"Red_3_assignsubmission_file/indexing.cu", work(90)}, {"Blue_4_assignsubmission_file/indexing.cu", work(10)}},
      first);
  EXPECT_EQ(term.column(moodle, swapped), "90,10");
  term.grade({{"Red_3_assignsubmission_file/transpose.cu", work(70)},
              {"Blue_4_assignsubmission_file/transpose.cu", work(30)}});
  term.plan.labs = {"transpose"};
  EXPECT_EQ(term.column(moodle, swapped), "30,70");
}

TEST(Groups, ThatMayBeNumberedFromZeroGetNoZeros) {
  Term term;
  term.plan.missing_is_zero = true;
  const std::vector<Packed> files{{"s1/indexing.cu", work(10)}, {"s3/indexing.cu", work(30)}};
  const std::string sheet = "id\ns1\ns2\ns3\ns4\n";
  term.grade(files, "id,group\ns1,0\ns2,0\ns3,1\ns4,1\n");
  EXPECT_EQ(term.column(csv, sheet), "10,,30,30");
  term.grade(files, "id,group\ns1,0\ns2,0\ns3,A\ns4,A\n");
  EXPECT_EQ(term.column(csv, sheet), "10,0,30,30");
}

TEST(Blackboard, GivesAGroupsFileToItsMembers) {
  Term term;
  term.grade({{"Lab 1_Team Red_attempt_2031-03-04-21-05-00_indexing.cu", work(70)}},
             "username,group\ns1,Team Red\ns2,Team Red\n");
  EXPECT_EQ(term.scores(), Scores({{"s1", "70"}, {"s2", "70"}}));
}

TEST(Rosters, MayBeCanvassOwnListOfGroups) {
  Term term;
  term.grade({{"asample_41_900_indexing.cu", work(70)}},
             "name,canvas_user_id,user_id,group_name\nSample A,41,9001,Red\nSample B,42,9002,Red\n");
  EXPECT_EQ(term.scores(), Scores({{"asample_41", "70"}, {"42", "70"}}));
}

TEST(Blackboard, GivesAPrefixThatAllShareBackToTheUsernamesOfTheSheet) {
  Term term;
  term.grade({{"Lab 1_s_a_attempt_2031-03-04-21-05-00_indexing.cu", work(10)},
              {"Lab 1_s_b_attempt_2031-03-04-21-05-00_indexing.cu", work(20)}});
  EXPECT_EQ(term.column(csv, "Username\ns_a\ns_b\nb\n"), "10,20,");
}

}  // namespace
}  // namespace gridmark::testing
