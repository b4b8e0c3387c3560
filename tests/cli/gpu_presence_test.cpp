// What the commands do about a GPU that is absent, unusable or another one, against a mock of the driver.
#include "cli/class_test.h"
#include "support/text.h"

namespace gridmark::testing {
namespace {

class GpuPresence : public ClassTest {
 protected:
  /// The file does not build, so that no kernel has to run on the mock.
  GpuPresence() { hand_in("s1", "this is not CUDA"); }

  Ran on(const std::string& gpu, const std::vector<std::string>& arguments) const {
    return gridmark(arguments, {"LD_LIBRARY_PATH=" + (build_folder() / "tests/mock-driver").string(), "MOCK_GPU=" + gpu,
                                "MOCK_GPU_STARTS=" + place("starts").string()});
  }
  Ran grade_on(const std::string& gpu) const {
    return on(gpu, {"grade", download_, "--out", place("run"), "--rubric", rubric_});
  }

  /// The mock of sbatch gives the first job the id 77, and then runs `rest`.
  Ran submit(const std::string& rest) const {
    fs::permissions(write("bin/sbatch", "#!/bin/sh\ncase \"$*\" in *--array*) echo 77; exit;; esac\n" + rest),
                    fs::perms::owner_all);
    return gridmark({"grade", download_, "--out", place("run"), "--rubric", rubric_, "--slurm"},
                    {"PATH=" + place("bin").string() + ":/usr/bin:/bin"});
  }
};

TEST_F(GpuPresence, AnUnusableCardStopsGradeWithTheCause) {
  for (const auto& [gpu, cause] :
       {std::pair{"in use", "exclusive mode"}, {"V100", "needs sm_75"}, {"old driver", "CUDA up to 11.4"}}) {
    const Ran ran = grade_on(gpu);
    EXPECT_EQ(ran.code, 2);
    EXPECT_THAT(ran.output, HasSubstr(cause));
    EXPECT_THAT(ran.output, HasSubstr("--backend sim"));
  }
  EXPECT_FALSE(fs::exists(place("run/gradebook.csv")));
  EXPECT_EQ(on("in use", grade_arguments("run")).code, 0);
  EXPECT_EQ(grade_on("none").code, 0);
}

TEST_F(GpuPresence, AnUnusableCardIsNamedByCheck) {
  const Ran ran = on("in use", {"check", place("class/s1/indexing.cu"), "--rubric", rubric_});
  EXPECT_EQ(ran.code, 1);
  EXPECT_THAT(ran.output, ::testing::ContainsRegex("without the GPU, because .*exclusive mode"));
}

TEST_F(GpuPresence, DoctorSaysWhyACardCannotBeUsed) {
  EXPECT_THAT(on("V100", {"doctor"}).output, ::testing::ContainsRegex("unusable GPU .*needs sm_75"));
  const Ran hidden = gridmark(
      {"doctor"}, {"LD_LIBRARY_PATH=" + (build_folder() / "tests/mock-driver").string(), "CUDA_VISIBLE_DEVICES=-1"});
  EXPECT_THAT(hidden.output, HasSubstr("CUDA_VISIBLE_DEVICES set to `-1`"));

  const std::string older = on("driver 12", {"doctor"}).output;
  EXPECT_THAT(older,
              HasSubstr(contains(older, "toolkit  CUDA 12") ? "ok       GPU" : "put the nvcc of CUDA 12 on PATH"));
}

TEST_F(GpuPresence, ADisplaysWatchdogIsExplainedAndNotTriedAgain) {
  EXPECT_THAT(grade_on("watchdog").output, HasSubstr("drives a display, whose watchdog"));
  EXPECT_EQ(read_file(place("starts")), "start\n");
}

TEST_F(GpuPresence, TheCardOfSlurmsPartsBindsItsLastJob) {
  ASSERT_EQ(submit("echo 78").code, 0);
  ASSERT_EQ(on("Card A", {"resume", place("run"), "--parts", "1", "--part", "0"}).code, 0);
  const std::string evidence = read_file(place("run/evidence/s1/indexing.json"));
  EXPECT_THAT(on("none", {"resume", place("run")}).output, HasSubstr("was graded on the Card A"));
  EXPECT_THAT(on("Card B", {"resume", place("run")}).output, HasSubstr("timed on the Card A, and this is the Card B"));
  EXPECT_EQ(read_file(place("run/evidence/s1/indexing.json")), evidence);
  EXPECT_EQ(on("Card A", {"resume", place("run")}).code, 0);
  EXPECT_EQ(on("Card B", {"resume", place("run")}).code, 0);
}

TEST_F(GpuPresence, SlurmsQueuedArrayIsNamedIfTheLastJobIsRefused) {
  EXPECT_THAT(submit("echo over the limit; exit 1").output,
              ::testing::ContainsRegex("array 77 is queued.*over the limit"));
}

}  // namespace
}  // namespace gridmark::testing
