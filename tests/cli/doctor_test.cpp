#include "cli/class_test.h"

namespace gridmark::testing {
namespace {

class Doctor : public ClassTest {
 protected:
  static Ran under_landlock(const std::string& state) {
    std::vector<std::string> command = gridmark_command({"doctor"}, {"LANDLOCK=" + state});
    command.insert(std::ranges::find(command, (build_folder() / "bin/gridmark").string()),
                   build_folder() / "tests/without_landlock");
    return run_command({.arguments = command});
  }
};

TEST_F(Doctor, SaysWhatIsMissingAndGoesOn) {
  const Ran healthy = gridmark({"doctor"}, {"CUDA_VISIBLE_DEVICES="});
  EXPECT_EQ(healthy.code, 0) << healthy.output;
  EXPECT_THAT(healthy.output, HasSubstr("ok       sandbox"));
  EXPECT_THAT(healthy.output, HasSubstr("none     GPU"));
  const Ran ailing = gridmark({"doctor"}, {"GRIDMARK_CACHE=/dev/null/cache"});
  EXPECT_EQ(ailing.code, 2);
  EXPECT_THAT(ailing.output, HasSubstr("set GRIDMARK_CACHE"));
  EXPECT_THAT(ailing.output, HasSubstr("untried  sandbox"));
}

TEST_F(Doctor, NamesTheReasonThatLandlockIsOfNoUse) {
  for (const auto& [state, cause] :
       {std::pair{"absent", "has no Landlock"}, {"denied", "seccomp profile"}, {"idle", "does not enforce"}}) {
    const Ran ran = under_landlock(state);
    EXPECT_THAT(ran.output, ::testing::ContainsRegex(std::string("none     sandbox  [^\n]*") + cause));
    EXPECT_THAT(ran.output, HasSubstr("ok       toolkit"));
  }
}

TEST_F(Doctor, RedHatsLandlockConfinesAndGrades) {
  const std::vector<std::string> red_hat{"LD_PRELOAD=" + (build_folder() / "tests/libred_hat_landlock.so").string(),
                                         "GRIDMARK_CACHE=" + place("cache").string()};
  EXPECT_THAT(gridmark({"doctor"}, red_hat).output, HasSubstr("ok       sandbox"));
  hand_in("s1", right());
  EXPECT_THAT(gridmark(grade_arguments("run"), red_hat).output, HasSubstr("1 pass, 0 fail, 0 unjudged"));
}

TEST_F(Doctor, SeesACompilerThatCanReadWhatItShouldNot) {
  // The folder `lib` beside a compiler is open to it.
  fs::permissions(write("bin/g++", "#!/bin/sh\nexec /usr/bin/g++ \"$@\"\n"), fs::perms::owner_all);
  fs::create_directory(place("lib"));
  const Ran ran = gridmark({"doctor"}, {"NVCC_CCBIN=" + place("bin").string(), "TMPDIR=" + place("lib").string(),
                                        "GRIDMARK_CACHE=" + place("cache").string()});
  EXPECT_EQ(ran.code, 2);
  EXPECT_THAT(ran.output, HasSubstr("missing  sandbox  the compiler was able to read a file"));
}

}  // namespace
}  // namespace gridmark::testing
