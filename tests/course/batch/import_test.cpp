// Tests which of a student's attempts counts after several downloads have been imported.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "course/term.h"
#include "support/text.h"

namespace gridmark::testing {
namespace {

constexpr const char* kTenADay = "{due: 2031-03-04 23:59, zone: UTC, percent_per_day: 10, assume_days: 1}";

/// An entry of Gradescope's metadata. Its times are days of March 2031.
std::string submission(int id, const std::vector<std::string>& emails, int day, const std::vector<int>& history = {}) {
  std::string text = fmt::format("submission_{}:\n  :created_at: 2031-03-{:02} 12:00:00 Z\n  :submitters:\n", id, day);
  for (const std::string& email : emails) text += "  - :email: " + email + "\n";
  text += "  :history:\n";
  for (const int other : history) text += fmt::format("  - :created_at: 2031-03-{:02} 12:00:00 Z\n", other);
  return text;
}

/// Each submission scores ten times its id.
std::vector<Packed> gradescope_export(const std::string& records, const std::string& lab = "indexing") {
  std::vector<Packed> files{{"submission_metadata.yml", records}};
  for (int id = 1; id <= 9; ++id) {
    if (contains(records, fmt::format("submission_{}:", id)))
      files.push_back({fmt::format("submission_{}/{}.cu", id, lab), work(10 * id)});
  }
  return files;
}

TEST(Attempts, FollowCanvassFileIdsInEitherOrderOfCommands) {
  const std::vector<Packed> old{{"samplea_41_900_indexing.cu", work(10)}},
      fresh{{"samplea_41_950_indexing-1.cu", work(90)}};
  Term term;
  term.grade(old);
  EXPECT_THAT(term.grade(fresh).changes, ElementsAre(::testing::ContainsRegex("samplea_41 indexing: .*900 -> .*950")));
  const ImportedDownload again = term.grade(old);
  EXPECT_THAT(again.changes, IsEmpty());
  EXPECT_THAT(again.passed_over, ElementsAre(HasSubstr("upload 950 counts")));
  EXPECT_EQ(term.scores(), Scores({{"samplea_41", "90"}}));
  Term reversed;
  reversed.grade(fresh);
  reversed.grade(old);
  EXPECT_EQ(reversed.scores(), term.scores());
}

TEST(Attempts, AreAllKept) {
  Term term;
  term.grade({{"11-5 - Sample A - Mar 4, 2031 905 PM/indexing.cu", work(10)},
              {"11-5 - Sample A - Mar 4, 2031 1105 PM/indexing.cu", work(30)},
              {"11-5 - Sample A - Mar 4, 2031 1205 AM/indexing.cu", work(20)},
              {"11-5 - Sample A - Apr 1, 2031 100 PM/report.pdf", ""}});
  EXPECT_EQ(term.scores(), Scores({{"Sample A_11", "30"}}));
  EXPECT_EQ(std::distance(fs::directory_iterator(term.place("run/sources/Sample A_11/indexing")), {}), 3);
}

TEST(Attempts, ThatCannotBeOrderedAreLeftToTheStaff) {
  Term term;
  term.grade({{"13-5 - Sample C - 4 maaliskuuta 2031 2105/indexing.cu", work(10)},
              {"13-5 - Sample C - 5 maaliskuuta 2031 2105/indexing.cu", work(20)}});
  EXPECT_EQ(term.scores(), Scores({{"Sample C_13", "unjudged"}}));
  term.grade({{"Sample C_13/indexing.cu", work(20)}});
  EXPECT_EQ(term.scores(), Scores({{"Sample C_13", "20"}}));
}

TEST(Attempts, OfAMoodleDownloadThatTheRunHasHadDoNotComeBack) {
  const auto download = [](int score, int other) {
    return std::vector<Packed>{{"Sample A_7_assignsubmission_file/indexing.cu", work(score)},
                               {"Sample B_8_assignsubmission_file/indexing.cu", work(other)}};
  };
  Term term;
  for (const int score : {10, 90, 10}) term.grade(download(score, 50));
  EXPECT_EQ(term.scores().at("Sample A_7"), "90");
  term.grade(download(10, 60));
  EXPECT_EQ(term.scores().at("Sample A_7"), "10");
}

TEST(Attempts, OfMoodleWithoutAWorksheetFollowTheTimesInItsZip) {
  Term term;
  term.grade({{"Sample A_7_assignsubmission_file/indexing.cu", work(90), "", 1930000000}});
  term.grade({{"Sample A_7_assignsubmission_file/indexing.cu", work(10), "", 1920000000}});
  EXPECT_EQ(term.scores().at("Sample A_7"), "90");
}

TEST(Attempts, InPlainFoldersAreWhatTheStaffLastGave) {
  Term term;
  for (const int score : {10, 90, 10}) {
    term.grade({{"s1/indexing.cu", work(score)}});
    EXPECT_EQ(term.scores().at("s1"), std::to_string(score));
  }
}

TEST(Gradescope, CountsAnEarlierSubmissionThatWasMadeActiveAgain) {
  const auto first = gradescope_export(submission(2, {"a@x"}, 6, {3})),
             second = gradescope_export(submission(9, {"a@x"}, 3, {6}));
  for (const auto& order : {std::vector{first, second}, {second, first}, {first, second, first}}) {
    Term term(kTenADay);
    for (const std::vector<Packed>& download : order) term.grade(download);
    EXPECT_EQ(term.scores(), Scores({{"a@x", "90"}}));
  }
}

TEST(Gradescope, GivesSomeoneWhoJoinedAPartnerTheirSubmission) {
  for (const int day : {1, 3}) {
    Term term;
    const auto alone = gradescope_export(submission(1, {"a@x"}, 2));
    term.grade(alone);
    term.grade(gradescope_export(submission(8, {"b@x", "a@x"}, day)));
    term.grade(alone);
    EXPECT_EQ(term.scores(), Scores({{"a@x", "80"}, {"b@x", "80"}}));
    EXPECT_THAT(term.gradebook().rows[0].labs.at("indexing").notes, ElementsAre("the group's file, from b@x"));
  }
}

TEST(Gradescope, LeavesAPartnerTheirSubmissionWhenTheOtherGoesOnAlone) {
  Term term;
  term.grade(gradescope_export(submission(5, {"a@x", "b@x"}, 1)));
  term.grade(gradescope_export(submission(7, {"a@x"}, 2, {1})));
  EXPECT_EQ(term.scores(), Scores({{"a@x", "70"}, {"b@x", "50"}}));
}

TEST(Gradescope, SharesOnlyTheLabThatNamesAPartner) {
  Term term("", {"indexing", "transpose"});
  term.grade(gradescope_export(submission(5, {"a@x", "b@x"}, 1)));
  term.grade(gradescope_export(submission(6, {"a@x", "c@x"}, 2), "transpose"));
  EXPECT_EQ(term.scores(), Scores({{"a@x", "50"}, {"b@x", "50"}, {"c@x", "missing"}}));
}

TEST(SettledFile, KeepsItsLatenessAndStandsUntilItsStudentSendsOthers) {
  const std::vector<Packed> unclear{{"samplea_LATE_41_1_indexing.cu", work(10)},
                                    {"samplea_LATE_41_2_indexing-1.cu", work(20)}};
  Term term(kTenADay);
  term.grade(unclear);
  EXPECT_EQ(term.scores().at("samplea_41"), "unjudged");
  term.grade({{"samplea_41/indexing.cu", work(100)}});
  term.grade(unclear);
  EXPECT_EQ(term.column(SheetFormat::canvas, "Student,ID\nOther Name,41\n"), "90");
  term.grade({{"samplea_41_3_indexing.cu", work(30)}});
  EXPECT_EQ(term.scores().at("samplea_41"), "30");
}

TEST(SettledFile, StillCountsForItsGroup) {
  Term term;
  term.grade(gradescope_export(submission(5, {"a@x", "b@x"}, 1)));
  term.grade({{"a@x/indexing.cu", work(99)}});
  EXPECT_EQ(term.scores(), Scores({{"a@x", "99"}, {"b@x", "99"}}));
}

TEST(Stub, NeverHidesWorkBesideIt) {
  const std::string stub = stub_of("indexing");
  Term term;
  term.grade({{"s1/indexing.cu", replaced(stub, "\n", "\r\n") + "// my name"},
              {"s1/final.cu", work(70)},
              {"s2/indexing.cu", stub},
              {"s2/mine/indexing (1).cu", work(60)},
              {"s3/indexing.cu", "void copy_matrix(int) {\n}"},
              {"s3/work.zip", zip_of({{"indexing.cu", work(50)}})},
              {"s4/indexing.cu", stub},
              {"s4/work.rar", std::string("Rar!\x1a\x07\x01\x00 cut short", 18)},
              {"s5/indexing.cu", stub}});
  EXPECT_EQ(term.scores(), Scores({{"s1", "70"}, {"s2", "60"}, {"s3", "50"}, {"s4", "unjudged"}, {"s5", "0"}}));
  EXPECT_TRUE(term.gradebook().rows[4].labs.at("indexing").is_stub);
}

TEST(Stub, NeverAddsALabOrReplacesWork) {
  Term term("", {"indexing", "transpose"});
  term.grade({{"s_41_900_indexing.cu", work(80)}, {"s_41_901_transpose.cu", stub_of("transpose")}});
  EXPECT_THAT(term.run.manifest.labs, ElementsAre("indexing"));
  term.grade({{"s_41_950_indexing.cu", stub_of("indexing")}, {"s_41_951_transpose.cu", work(60)}});
  EXPECT_EQ(term.scores().at("s_41"), "80");
  EXPECT_EQ(term.gradebook().rows[0].labs.at("transpose").score, 60);
}

TEST(Stub, OfOneMemberDoesNotHideTheGroupsWork) {
  Term term;
  term.grade({{"s1/indexing.cu", stub_of("indexing")}, {"s2/indexing.cu", work(80)}}, "id,group\ns1,A\ns2,A\ns3,A\n");
  EXPECT_EQ(term.scores(), Scores({{"s1", "80"}, {"s2", "80"}, {"s3", "80"}}));
}

TEST(Attempts, AtAnotherLabAreNoRenamedCopy) {
  Term term;
  term.grade({{"s1/indexing.cu", work(10)}, {"s1/indexing-2.cu", work(20)}, {"s2/indexing-1.cu", work(30)}});
  EXPECT_EQ(term.scores(), Scores({{"s1", "10"}, {"s2", "30"}}));
}

TEST(UnfinishedRun, LosesItsHalfWrittenFilesAndNoneOfTheStaffs) {
  const TempFolder folder;
  RunFolder(folder.path(), RunAccess::create).save_manifest();
  for (const char* name : {"letter.draft2", "run.json.gridmark-draft77"}) write_file(folder.path() / name, "");
  const RunFolder again(folder.path(), RunAccess::change);
  EXPECT_TRUE(fs::exists(folder.path() / "letter.draft2"));
  EXPECT_FALSE(fs::exists(folder.path() / "run.json.gridmark-draft77"));
}

TEST(Attempts, OfMoodleComeBackInALaterZip) {
  const auto on = [](int day, int score) {
    return packed_on(day, {{"Sample A_7_assignsubmission_file/indexing.cu", work(score)}});
  };
  std::array days{2, 3, 4};
  do {
    Term term;
    for (const int day : days) term.grade(on(day, day == 3 ? 50 : 100));
    EXPECT_EQ(term.scores(), Scores({{"Sample A_7", "100"}}));
  } while (std::ranges::next_permutation(days).found);
}

TEST(Gradescope, FollowsAChangeOfPartnersByTheTimesOfItsZips) {
  const std::string apart = submission(4, {"b@x"}, 4) + submission(6, {"c@x"}, 3);
  const std::string apart_earlier = submission(4, {"b@x"}, 2) + submission(6, {"c@x"}, 3);
  const std::string together = submission(6, {"c@x", "b@x"}, 3);
  for (const auto& [old, fresh, score] :
       {std::tuple(together, apart_earlier, "40"), std::tuple(apart, together, "60")}) {
    std::array exports{packed_on(7, gradescope_export(old)), packed_on(9, gradescope_export(fresh))};
    for (int order = 0; order < 2; ++order) {
      Term term;
      for (const std::vector<Packed>& files : exports) term.grade(files);
      EXPECT_EQ(term.scores(), Scores({{"b@x", score}, {"c@x", "60"}}));
      std::swap(exports[0], exports[1]);
    }
  }
}

TEST(Header, ThatIsSentOnItsOwnJoinsTheFileThatIncludesIt) {
  Term term(kTenADay);
  const std::string file = "#include \"h.cuh\"\n" + work(100);
  term.grade({{"11-5 - A - Mar 4, 2031 905 PM/indexing.cu", file},
              {"11-5 - A - Mar 5, 2031 906 PM/h.cuh", "// later"},
              {"12-5 - B - Mar 4, 2031 905 PM/h.cuh", "// earlier"},
              {"12-5 - B - Mar 4, 2031 1006 PM/indexing.cu", file},
              {"12-5 - B - Mar 9, 2031 906 PM/unused.cuh", "// unused"}});
  EXPECT_THAT(term.run.source({"A_11", "indexing"}).value().headers, ElementsAre(Pair("h.cuh", "// later")));
  EXPECT_THAT(term.run.source({"B_12", "indexing"}).value().headers, ElementsAre(Pair("h.cuh", "// earlier")));
  EXPECT_EQ(term.scores(), Scores({{"A_11", "90"}, {"B_12", "100"}}));
}

TEST(Header, ThatComesInAnotherDownloadWaitsForOneWithBoth) {
  const Packed file{"11-5 - A - Mar 3, 2031 905 PM/indexing.cu", "#include \"h.cuh\"\n" + work(100)},
      first{"11-5 - A - Mar 3, 2031 905 PM/h.cuh", "// first"},
      later{"11-5 - A - Mar 4, 2031 905 PM/h.cuh", "// later"};
  using Files = std::vector<Packed>;
  for (const auto& [one, other] : {std::pair(Files{file, first}, Files{later}), std::pair(Files{later}, Files{file})}) {
    Term term;
    term.grade(one);
    term.grade(other);
    EXPECT_EQ(term.scores(), Scores({{"A_11", "unjudged"}}));
    term.grade({file, first, later});
    term.grade({later});
    EXPECT_EQ(term.scores(), Scores({{"A_11", "100"}}));
    EXPECT_THAT(term.run.source({"A_11", "indexing"}).value().headers, ElementsAre(Pair("h.cuh", "// later")));
  }
}

TEST(SettledFile, ThatIsAnEarlierAttemptHasItsTime) {
  Term term(kTenADay);
  term.grade({{"11-5 - A - Mar 4, 2031 905 PM/indexing.cu", work(90)},
              {"11-5 - A - Mar 7, 2031 905 PM/indexing.cu", work(50)}});
  term.grade({{"A_11/indexing.cu", work(90)}});
  EXPECT_EQ(term.scores(), Scores({{"A_11", "90"}}));
}

TEST(SettledFile, UnderAMembersKeySettlesTheGroups) {
  Term term(kTenADay);
  const auto scores = [&] { return term.column(SheetFormat::canvas, "Student,ID\nSample A,41\nSample B,42\n"); };
  term.grade({{"teamred_LATE_41_900_v1.cu", work(50)}, {"teamred_LATE_41_901_v2.cu", work(100)}},
             "name,id,group\nSample A,41,Team Red\nSample B,42,Team Red\n");
  EXPECT_EQ(scores(), ",");
  term.grade({{"41/indexing.cu", work(100)}});
  EXPECT_EQ(scores(), "90,90");
  term.grade({{"teamred_LATE_41_990_indexing.cu", work(60)}});
  EXPECT_EQ(scores(), "54,54");
}

TEST(Stub, DoesNotHideWorkWithAnotherExtension) {
  Term term;
  term.grade({{"s1/indexing.cu", stub_of("indexing")},
              {"s1/indexing.cu.txt", work(80)},
              {"s2/indexing.cu", stub_of("indexing")},
              {"s2/indexing.cpp", "void copy_matrix() { k<<<1, 1>>>(); }"},
              {"s3/indexing.cu", stub_of("indexing")},
              {"s3/main.cpp", "void copy_matrix(); int main() { copy_matrix(); }"}});
  EXPECT_EQ(term.scores(), Scores({{"s1", "80"}, {"s2", "unjudged"}, {"s3", "0"}}));
}

std::string notebook_of(const std::vector<std::string>& cells) {
  nlohmann::json notebook;
  for (const std::string& text : cells)
    notebook["cells"].push_back({{"cell_type", "code"}, {"source", "%%writefile indexing.cu\n" + text}});
  return notebook.dump();
}

TEST(Header, IsFoundBesideANotebookOrAZipAndInAnyLetterCase) {
  Term term;
  const std::string file = "#include \"lib/U.h\"\n" + work(100), first = "#include \"v.h\"";
  term.grade({{"s1/a.ipynb", notebook_of({file})},
              {"s1/u.h", first},
              {"s1/v.h", "// v"},
              {"s2/a.zip", zip_of({{"indexing.cu", file}})},
              {"s2/u.h", first},
              {"s2/v.h", "// v"}});
  for (const char* student : {"s1", "s2"}) {
    EXPECT_THAT(term.run.source({student, "indexing"}).value().headers,
                ElementsAre(Pair("lib/U.h", first), Pair("lib/v.h", "// v")));
  }
}

TEST(Stub, InALaterCellDoesNotHideANotebooksWork) {
  Term term;
  term.grade({{"s1/a.ipynb", notebook_of({work(10), work(20), stub_of("indexing")})},
              {"s2/a.ipynb", notebook_of({stub_of("indexing"), work(10), work(30)})}});
  EXPECT_EQ(term.scores(), Scores({{"s1", "20"}, {"s2", "30"}}));
}

TEST(TextCopy, CountsOnlyWhereThereIsNoRealSource) {
  Term term;
  term.grade({{"s1/indexing.cu.txt", work(10)},
              {"s2/indexing.cu.txt", work(10)},
              {"s2/indexing.cu", work(20)},
              {"s3/indexing.cu.txt", work(10)},
              {"s3/mine.cu", work(30)}});
  EXPECT_EQ(term.scores(), Scores({{"s1", "10"}, {"s2", "20"}, {"s3", "30"}}));
}

TEST(Attempts, WithAnotherExtensionAreNotPassedOver) {
  Term term;
  term.grade({{"a_1_900_indexing.cu", work(0)}});
  term.grade({{"a_1_950_indexing.cpp", "void copy_matrix() { k<<<1, 1>>>(); }"}});
  EXPECT_EQ(term.scores(), Scores({{"a_1", "unjudged"}}));
}

TEST(Gradescope, LeavesToTheStaffAPartnerWhoWasTakenOff) {
  std::array exports{packed_on(7, gradescope_export(submission(5, {"a@x", "c@x"}, 3))),
                     packed_on(9, gradescope_export(submission(5, {"a@x", "b@x"}, 3)))};
  for (int order = 0; order < 2; ++order) {
    Term term;
    for (const std::vector<Packed>& files : exports) term.grade(files);
    EXPECT_EQ(term.scores(), Scores({{"a@x", "50"}, {"b@x", "50"}, {"c@x", "unjudged"}}));
    std::swap(exports[0], exports[1]);
  }
}

TEST(TextCopy, OfAnyNameIsNotHiddenByTheStub) {
  Term term;
  term.grade({{"s1/indexing.cu", stub_of("indexing")}, {"s1/mine.cu.txt", work(40)}});
  EXPECT_EQ(term.scores(), Scores({{"s1", "40"}}));
}

}  // namespace
}  // namespace gridmark::testing
