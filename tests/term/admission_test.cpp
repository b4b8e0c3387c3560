#include "batch/admission.h"

#include <gmock/gmock.h>

#include "batch/enrolment.h"
#include "common/places.h"

namespace gridmark::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::Pair;

class Admission : public ::testing::Test {
 protected:
  void admit(const std::map<std::string, std::string>& files) {
    const TempFolder download;
    for (const auto& [name, text] : files) write_file(download.path() / name, text);
    admit_download(download.path(), labs_, {"matmul", "wave", "wave-2"}, run_);
    run_.manifest = parse_manifest(manifest_json(run_.manifest), "run.json");
  }
  void admit_pair(const std::string& lab, const std::string& partner) {
    admit({{"submission_5/" + lab + ".cu", "ours"},
           {"submission_metadata.yml", "submission_5:\n  :submitters:\n  - :email: a\n  - :email: " + partner + "\n"}});
  }
  Submitters submitters_of(const std::string& student) const {
    const std::vector<Enrolment> enrolments = enrol(run_.manifest);
    const auto found = std::ranges::find(enrolments, student, &Enrolment::student);
    return found == enrolments.end() ? Submitters() : found->submitters;
  }

  std::vector<Lab> labs_{load_lab(source_folder() / "labs/matmul"), load_lab(source_folder() / "labs/wave")};
  TempFolder folder_;
  RunFolder run_{folder_.path(), RunAccess::create};
};

TEST_F(Admission, ASettledFileKeepsItsStudentsIdAndLateness) {
  admit({{"samplea_LATE_41_1_matmul.cu", "one"}, {"samplea_LATE_41_2_matmul-1.cu", "another"}});
  admit({{"samplea_41/matmul.cu", "another"}});
  const Account& account = run_.manifest.accounts.at("samplea_41");
  EXPECT_EQ(run_.source({"samplea_41", "matmul"}).text, "another");
  EXPECT_EQ(account.receipts.at("matmul").problem, "");
  EXPECT_THAT(account.members.at(0).ids, ElementsAre("41"));
  EXPECT_TRUE(account.receipts.at("matmul").marked_late);
}

TEST_F(Admission, ASettledFileStandsUntilItsStudentSendsOthers) {
  const auto download = [&](const std::string& second) {
    admit({{"samplea_41_1_matmul.cu", "one"}, {"samplea_41_2_matmul-1.cu", second}});
    return run_.source({"samplea_41", "matmul"}).text;
  };
  EXPECT_EQ(download("another"), "");
  admit({{"samplea_41/matmul.cu", "settled"}});
  EXPECT_EQ(download("another"), "settled");
  EXPECT_EQ(download("a third"), "");
}

TEST_F(Admission, ASettledFileStillCountsForItsGroup) {
  admit_pair("matmul", "b");
  admit({{"a/matmul.cu", "settled"}});
  EXPECT_THAT(submitters_of("b"), ElementsAre(Pair("matmul", ElementsAre("a"))));
}

TEST_F(Admission, APartnerSharesOnlyTheLabThatNamesThem) {
  admit_pair("matmul", "b");
  admit_pair("wave", "c");
  EXPECT_THAT(submitters_of("b"), ElementsAre(Pair("matmul", ElementsAre("a"))));
  EXPECT_THAT(submitters_of("c"), ElementsAre(Pair("wave", ElementsAre("a"))));
}

TEST_F(Admission, AnotherLabsFileIsNoRenamedCopy) {
  admit({{"s1/wave.cu", "first lab"}, {"s1/wave-2.cu", "second lab"}, {"s2/wave-1.cu", "renamed"}});
  EXPECT_EQ(run_.source({"s1", "wave"}).text, "first lab");
  EXPECT_EQ(run_.source({"s2", "wave"}).text, "renamed");
}

TEST(UnfinishedRun, LosesItsHalfWrittenFilesAndNoneOfTheStaffs) {
  const TempFolder folder;
  RunFolder(folder.path(), RunAccess::create).save_manifest();
  for (const char* name : {"letter.draft2", "run.json.gridmark-draft77"}) write_file(folder.path() / name, "");
  const RunFolder again(folder.path(), RunAccess::change);
  EXPECT_TRUE(fs::exists(folder.path() / "letter.draft2"));
  EXPECT_FALSE(fs::exists(folder.path() / "run.json.gridmark-draft77"));
}

}  // namespace
}  // namespace gridmark::testing
