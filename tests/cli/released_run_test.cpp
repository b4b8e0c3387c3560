#include "cli/class_test.h"
#include "common/archives.h"

namespace gridmark::testing {
namespace {

/// tests/released/README.md says how it was made.
class ReleasedRun : public ClassTest {
 protected:
  ReleasedRun() {
    fs::copy(source_folder() / "tests/released/run-version-1", place("run"), fs::copy_options::recursive);
  }

  std::string exported() const {
    const fs::path sheet = write("sheet.csv", R"(Student,ID
"A, Sample",41
"B, Sample",42
"C, Sample",43
"D, Sample",44
"E, Sample",45
"F, Sample",46
)");
    EXPECT_EQ(gridmark({"export", place("run"), "--format", "canvas", "--sheet", sheet, "--out", place("up.csv")}).code,
              0);
    return read_file(place("up.csv"));
  }

  static constexpr const char* kGrades = R"(Student,ID,indexing
"A, Sample",41,10
"B, Sample",42,8
"C, Sample",43,6
"D, Sample",44,EX
"E, Sample",45,6
"F, Sample",46,6
)";
};

TEST_F(ReleasedRun, ExportsItsGradesAsItIsAndAfterARegrade) {
  EXPECT_EQ(exported(), kGrades);
  EXPECT_THAT(gridmark({"resume", place("run"), "--backend", "sim"}).output,
              HasSubstr("3 pass, 1 fail, 0 unjudged (4 run now)"));
  EXPECT_EQ(exported(), kGrades);
  EXPECT_EQ(fs::status(place("run")).permissions(), fs::perms::owner_all);
}

TEST_F(ReleasedRun, KeepsItsSettledFileAndItsLateDayWhenItsDownloadIsGradedAgain) {
  const auto grade_download = [&](const std::vector<Packed>& files) {
    return gridmark({"grade", write("download.zip", zip_of(files)), "--out", place("run"), "--backend", "sim"}).output;
  };
  EXPECT_THAT(grade_download({{"asample_41_900_indexing.cu", right()},
                              {"bsample_LATE_42_901_indexing.cu", right()},
                              {"csample_43_902_indexing.cu", right()},
                              {"csample_43_903_indexing-1.cu", half_right()}}),
              Not(HasSubstr("attempts that changed")));
  EXPECT_EQ(exported(), kGrades);
  EXPECT_THAT(grade_download({{"bsample_LATE_42_990_indexing.cu", half_right()}}), HasSubstr("not by a known time"));
}

}  // namespace
}  // namespace gridmark::testing
