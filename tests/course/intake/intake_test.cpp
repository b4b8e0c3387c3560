#include "course/intake/intake.h"

#include <gmock/gmock.h>

#include "common/archives.h"
#include "common/places.h"
#include "support/errors.h"

namespace gridmark::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Key;
using ::testing::Pair;

enum class Form : std::uint8_t { folder, zip, wrapped_zip };

/// Each test runs on a download as a folder, as a zip, and as a zip made again on a Mac from the unpacked folder.
class Intake : public ::testing::TestWithParam<Form> {
 protected:
  void read(std::vector<Packed> entries, const std::vector<std::string>& lab_ids = {"matmul"}) {
    fs::path path = folder_.path() / "download";
    if (GetParam() == Form::wrapped_zip) {
      for (Packed& entry : entries) entry.name.insert(0, "lab 3/");
      entries.push_back({"__MACOSX/" + entries[0].name, "junk"});
    }
    if (GetParam() == Form::folder) {
      for (const auto& [name, content, link_to, modified] : entries) {
        fs::create_directories((path / name).parent_path());
        link_to.empty() ? write_file(path / name, content) : fs::create_symlink(link_to, path / name);
      }
    } else {
      write_file(path += ".zip", zip_of(entries));
    }
    std::vector<LabWithStub> labs;
    labs.reserve(lab_ids.size());
    for (const std::string& id : lab_ids) labs.push_back({load_lab(source_folder() / "labs" / id)});
    download_ = read_download(
        path, {labs, {"matmul", "wave", "heat-global", "heat-texture"}},
        [&](const Download&, const Submitter& submitter) { found_[submitter.members[0].key] = submitter; });
  }

  /// Each student's matmul.cu, or the problem with it.
  std::map<std::string, std::string> texts() const {
    std::map<std::string, std::string> texts;
    for (const auto& [student, submitter] : found_) {
      const FileMatch match = submitter.attempts.contains("matmul") ? submitter.attempts.at("matmul").back().match
                                                                    : FileMatch{.problem = "missing"};
      texts[student] = match.source ? match.source->text : match.problem;
    }
    return texts;
  }
  const LabAttempt& attempt(const std::string& student) const {
    return found_.at(student).attempts.at("matmul").back();
  }
  std::string first_id(const std::string& student, std::size_t member = 0) const {
    return found_.at(student).members.at(member).person.ids.at(0).text;
  }

  TempFolder folder_;
  Download download_;
  std::map<std::string, Submitter> found_;
};

TEST_P(Intake, ReadsStudentFolders) {
  read({{"s1/Matmul-1.CU", "one"},
        {"s2/lab/src/matmul.cu", "two"},
        {"s2/lab/._matmul.cu", "junk"},
        {"s3/report.pdf", ""},
        {"s4/work.zip", zip_of({{"inner.zip", zip_of({{"matmul (2).cu", "four"}})}})},
        {"s5.zip", zip_of({{"matmul.cu", "five"}})},
        {"s6/hw3.cu", "void  matmul (int)"},
        {"s6/notes.cu", "other"},
        {"s7/wave.cu", "void matmul("},
        {"notes.txt", ""}});
  EXPECT_THAT(texts(), ElementsAre(Pair("s1", "one"), Pair("s2", "two"), Pair("s3", "missing"), Pair("s4", "four"),
                                   Pair("s5", "five"), Pair("s6", "void  matmul (int)"), Pair("s7", "missing")));
  EXPECT_THAT(found_["s3"].file_names, ElementsAre("report.pdf"));
  EXPECT_THAT(download_.strays, ElementsAre(::testing::Field(&Stray::name, HasSubstr("notes.txt"))));
}

TEST_P(Intake, NeverGuessesBetweenFiles) {
  read({{"s1/matmul.cu", "a"},
        {"s1/old/matmul.cu", "b"},
        {"s2/matmul.cu", "same"},
        {"s2/matmul-1.cu", "same"},
        {"s3/mine.cu", "void heat("}},
       {"matmul", "heat-global", "heat-texture"});
  EXPECT_THAT(texts()["s1"], HasSubstr("either could be the submission"));
  EXPECT_EQ(texts()["s2"], "same");
  EXPECT_TRUE(found_["s3"].attempts.empty());
}

TEST_P(Intake, ReadsCanvas) {
  read({{"samplea_LATE_41_907_matmul-2.cu", "#include \"tile.h\""},
        {"samplea_LATE_41_908_tile-1.h", "header"},
        {"samplea_42_909_matmul.cu", "namesake"},
        {"prüf_ling2_43_910_1_2_x.zip", zip_of({{"matmul.cu", "zipped"}})},
        {"sampleb_44_text.html", ""},
        {"anon_Ab3x9_911_matmul.cu", "anonymous"}});
  EXPECT_EQ(download_.lms, Lms::canvas);
  EXPECT_THAT(texts(), ElementsAre(Pair("anon_Ab3x9", "anonymous"), Pair("prüf_ling2_43", "zipped"), Key("samplea_41"),
                                   Pair("samplea_42", "namesake"), Pair("sampleb_44", "missing")));
  EXPECT_THAT(attempt("samplea_41").match.source->headers, ElementsAre(Pair("tile.h", "header")));
  EXPECT_TRUE(attempt("samplea_41").record.marked_late);
  EXPECT_FALSE(attempt("samplea_42").record.marked_late);
  EXPECT_EQ(first_id("samplea_41"), "41");
}

TEST_P(Intake, ReadsMoodle) {
  read({{"Sample A_7_assignsubmission_file/matmul.cu", "new"},
        {"Sample A_7_assignsubmission_onlinetext/onlinetext.html", ""},
        {"Sample A_8_assignsubmission_file_/matmul.cu", "old"},
        {"样本_9_assignsubmission_file_matmul.cu", "flat"},
        {"Pre\u0301nom_10_assignsubmission_file/matmul.cu", "decomposed"}});
  EXPECT_THAT(texts(), ElementsAre(Pair("Pr\u00e9nom_10", "decomposed"), Pair("Sample A_7", "new"),
                                   Pair("Sample A_8", "old"), Pair("样本_9", "flat")));
  EXPECT_EQ(first_id("Sample A_7"), "Participant 7");
}

TEST_P(Intake, ReadsD2l) {
  read({{"11-5 - Sample A - Mar 4, 2031 1105 PM/matmul.cu", "folder"},
        {"11-5 - Sample A - Apr 1, 2031 100 PM/report.pdf", ""},
        {"12-5 - Sample B (sb12) - Jan 1, 2031 1201 AM - matmul.cu", "flat"},
        {"13-5 - Group 3 - Sample C - 4 maaliskuuta 2031 2105/matmul.cu", "unread"},
        {"index.html", ""}});
  EXPECT_THAT(texts(), ElementsAre(Pair("Group 3 Sample C_13", "unread"), Pair("Sample A_11", "folder"),
                                   Pair("Sample B_12", "flat")));
  EXPECT_EQ(to_text(*attempt("Sample A_11").record.time), "2031-03-04 23:05:00");
  EXPECT_EQ(attempt("Group 3 Sample C_13").record.unread_time, "4 maaliskuuta 2031 2105");
  EXPECT_EQ(first_id("Sample B_12"), "sb12");
  EXPECT_TRUE(download_.strays.empty());
}

TEST_P(Intake, ReadsBlackboard) {
  read({{"Lab_3_sa1_attempt_2031-03-04-09-00-00_matmul.cu", "first"},
        {"Lab_3_sa1_attempt_2031-03-04-21-00-00_matmul.cu", "second"},
        {"Lab_3_sa1_attempt_2031-03-04-21-00-00.txt", "Comments:"},
        {"Lab_3_sb2_attempt_2031-03-04-21-00-00.txt", ""}});
  EXPECT_THAT(texts(), ElementsAre(Pair("sa1", "second"), Pair("sb2", "missing")));
}

TEST_P(Intake, ReadsGradescopeWithItsGroups) {
  read({{"assignment_1_export/submission_5/matmul.cu", "ours"}, {"assignment_1_export/submission_metadata.yml", R"(---
submission_5:
  :submitters:
  - {":name": Sample A, ":sid": '001', ":email": a@example.invalid}
  - :name: Sample B
    :sid:
    :email: b@example.invalid
  :created_at: 2031-03-04 21:05:12.123456000 Z
)"}});
  EXPECT_THAT(texts(), ElementsAre(Pair("a@example.invalid", "ours")));
  EXPECT_EQ(first_id("a@example.invalid", 1), "b@example.invalid");
  EXPECT_EQ(to_text(*attempt("a@example.invalid").record.time), "2031-03-04 21:05:12 +00:00");
}

TEST_P(Intake, TakesFilesFromNotebooks) {
  read({{"s1/lab.ipynb", R"({"cells": [{"cell_type": "code", "source": "%%writefile matmul.cu\ndraft"},
             {"cell_type": "markdown", "source": "%%writefile matmul.cu\nprose"},
             {"cell_type": "code", "source": ["%%writefile /content/matmul.cu\r\n", "final\n"]},
             {"cell_type": "code", "source": ["%%writefile -a matmul.cu\n", "more"]}]})"},
        {"s2/lab.ipynb", R"({"cells": [{"cell_type": "code", "source": "%%cuda\nint main() {}"},
             {"cell_type": "code", "source": "%%cuda -c \"-O2\"\nvoid matmul(x"}]})"},
        {"s3/lab.ipynb",
         R"({"cells": [{"cell_type": "code", "source": "%%cuda_group_save -n matmul.cu -g mine\nsaved"}]})"},
        {"s4/lab.ipynb", R"({"cells": [)"}});
  EXPECT_THAT(texts(), ElementsAre(Pair("s1", "final\nmore"), Pair("s2", "void matmul(x"), Pair("s3", "saved"),
                                   Pair("s4", HasSubstr("cut short"))));
}

TEST_P(Intake, RefusesABadArchiveForThatStudentOnly) {
  const fs::path canary = folder_.path() / "canary.cu";
  write_file(canary, "canary");
  std::string deep = zip_of({{"matmul.cu", "deep"}});
  for (int level = 0; level < 3; ++level) deep = zip_of({{"more.zip", deep}});
  read({{"s1/a.zip", zip_of({{"matmul.cu", "x"}, {"../../../canary.cu", "overwritten"}})},
        {"s2/a.zip", zip_of({{canary, "overwritten"}})},
        {"s3/a.zip", zip_of({{"matmul.cu", "", canary}})},
        {"s4/matmul.cu", "", canary},
        {"s5/a.zip", deep},
        {"s6/a.zip", zip_of(std::vector<Packed>(20001, {"x"}))},
        {"s7/a.zip", "not a zip"},
        {"s8/matmul.cu", "fine"}});
  EXPECT_THAT(texts(),
              ElementsAre(Pair("s1", HasSubstr("outside its folder")), Pair("s2", HasSubstr("outside its folder")),
                          Pair("s3", HasSubstr("is a link")), Pair("s4", HasSubstr("is a link")),
                          Pair("s5", HasSubstr("3 deep")), Pair("s6", HasSubstr("20,000 files")),
                          Pair("s7", HasSubstr("cannot be unpacked")), Pair("s8", "fine")));
  EXPECT_EQ(read_file(canary), "canary");
}

TEST_P(Intake, SaysWhenThereAreNoStudents) {
  if (GetParam() == Form::wrapped_zip) {
    read({{"matmul.cu", "alone"}});
    EXPECT_THAT(texts(), ElementsAre(Pair("lab 3", "alone")));
  } else {
    EXPECT_THROW(read({{"matmul.cu", ""}}), SetupError);
  }
}

INSTANTIATE_TEST_SUITE_P(Forms, Intake, ::testing::Values(Form::folder, Form::zip, Form::wrapped_zip));

TEST(AttemptFiles, RefusesAnArchiveThatExpandsHugelyWithoutExpandingIt) {
  std::string bomb = zip_of({{"big.dat", "x"}, {"matmul.cu", "x"}});
  // The first entry's size, in its own header and in the central directory.
  bomb.replace(22, 4, "\xff\xff\xff\x7f");
  bomb.replace(bomb.find("PK\x01\x02") + 24, 4, "\xff\xff\xff\x7f");
  const TempFolder folder;
  write_file(folder.path() / "a.zip", bomb);
  EXPECT_THAT(find_submission(folder.path() / "a.zip", {load_lab(source_folder() / "labs/matmul")}, {}).problem,
              HasSubstr("512 MB"));
}

}  // namespace
}  // namespace gridmark::testing
