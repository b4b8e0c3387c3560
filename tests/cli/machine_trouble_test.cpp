// Trouble of the grader's own is healed, or else unjudged and tried again. It is never a student's zero.
#include "cli/class_test.h"
#include "support/text.h"

namespace gridmark::testing {
namespace {

class MachineTrouble : public ClassTest {
 protected:
  /// Runs `grade` as the arguments of a shell script, which starts it with "$@".
  Ran grade_from(const std::string& script, const std::vector<std::string>& environment = {}) const {
    std::vector<std::string> command = gridmark_command(grade_arguments("run"), environment);
    command.insert(command.begin(), {"/bin/bash", "-c", script, "bash"});
    return run_command({.arguments = command});
  }
  std::vector<std::string> own_cache() const { return {"GRIDMARK_CACHE=" + place("cache").string()}; }
};

TEST_F(MachineTrouble, ADamagedCacheIsBuiltAgain) {
  hand_in("s1", right());
  ASSERT_EQ(gridmark(grade_arguments("first"), own_cache()).code, 0);
  int runs = 0;
  for (const std::vector<std::string>& names :
       {std::vector<std::string>{"program", "oracle.so"}, {"optimised.ptx"}, {"debug.ptx"}}) {
    for (const fs::directory_entry& file : fs::recursive_directory_iterator(place("cache"))) {
      if (std::ranges::count(names, file.path().filename().string()) > 0) fs::resize_file(file, file.file_size() / 2);
    }
    EXPECT_THAT(gridmark(grade_arguments("run" + std::to_string(++runs)), own_cache()).output,
                HasSubstr("1 pass, 0 fail, 0 unjudged"));
  }
}

TEST_F(MachineTrouble, ADamagedSourceIsUnjudgedUntilItsDownloadRestoresIt) {
  hand_in("s1", right());
  grade();
  write_file(fs::directory_iterator(place("run/sources/s1/indexing"))->path() / "indexing.cu", right().substr(0, 50));
  const Ran resumed = gridmark({"resume", place("run"), "--backend", "sim"});
  EXPECT_EQ(resumed.code, 3);
  EXPECT_THAT(resumed.output, HasSubstr("copy of the file is lost or damaged"));
  EXPECT_THAT(grade().output, HasSubstr("1 pass, 0 fail, 0 unjudged (0 run now)"));
}

TEST_F(MachineTrouble, AnotherEngineGradesAgain) {
  hand_in("s1", right());
  grade();
  const fs::path program = write("other/bin/gridmark", read_file(build_folder() / "bin/gridmark") + "corrected");
  fs::permissions(program, fs::perms::owner_all);
  for (const char* folder : {"lib", "share"})
    fs::create_directory_symlink(build_folder() / folder, place("other") / folder);
  std::vector<std::string> command = gridmark_command(grade_arguments("run"));
  *std::ranges::find(command, (build_folder() / "bin/gridmark").string()) = program;
  EXPECT_THAT(run_command({.arguments = command}).output, HasSubstr("(1 run now)"));
  EXPECT_THAT(run_command({.arguments = command}).output, HasSubstr("(0 run now)"));
}

TEST_F(MachineTrouble, WaitingForAProcessorIsNoTimeoutButSleepingIs) {
  rubric_ = write("one.yaml",
                  "{version: 1, lab: indexing, limits: {host_seconds: 1}, cases: {group: g, sizes: 3x5}, criteria: "
                  "{id: r, kind: correctness, points: 10}}");
  hand_in("s1", indexing_solution("#include <ctime>", "while (clock() < CLOCKS_PER_SEC / 3) {}"));
  ASSERT_EQ(gridmark(grade_arguments("warm")).code, 0);
  EXPECT_THAT(grade_from(R"(core=$(taskset -cp $$ | sed 's/.*[ ,-]//')
                            taskset -c "$core" timeout 9 sh -c 'while :; do :; done' &
                            taskset -c "$core" nice -n 19 "$@"; wait)")
                  .output,
              HasSubstr("1 pass, 0 fail"));
  hand_in("s1", indexing_solution("#include <unistd.h>", "for (;;) { usleep(2000); cudaDeviceSynchronize(); }"));
  EXPECT_THAT(grade().output, HasSubstr("fail, 0 of 10 (timeout)"));
}

TEST_F(MachineTrouble, AnInheritedLimitLeavesWhatItMayHaveStoppedUnjudged) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "a sanitizer cannot start under a limit on addresses";
#endif
  hand_in("heap", indexing_solution("#include <cstdlib>",
                                    "void* volatile all = malloc(3000u << 20); if (!all) return; free(all);"));
  hand_in("stack", indexing_solution("", "volatile char big[20 << 20]; big[0] = 1;"));
  hand_in("wrong", half_right());
  const Ran limited = grade_from("ulimit -v 2500000 -s 8192; exec \"$@\"");
  EXPECT_THAT(limited.output,
              HasSubstr("heap indexing is unjudged: the submission may have run into `ulimit -v 2500000`"));
  EXPECT_THAT(limited.output, HasSubstr("0 pass, 1 fail, 2 unjudged"));
  EXPECT_THAT(grade().output, HasSubstr("2 pass, 1 fail, 0 unjudged (2 run now)"));
}

TEST_F(MachineTrouble, ACompilerThatRunsIntoAnInheritedLimitGivesNoZero) {
  hand_in("s1", right());
  grade_from("ulimit -f 400; exec \"$@\"", own_cache());
  EXPECT_THAT(gradebook(), HasSubstr("s1,s1,,10,unjudged"));
  EXPECT_THAT(gridmark(grade_arguments("run"), own_cache()).output, HasSubstr("1 pass"));
}

TEST_F(MachineTrouble, IsNotReadFromTheWordsOfAnError) {
  const json result =
      check(write("indexing.cu", indexing_solution("", "fork_stream = Killed;\n#error out of memory"))).result();
  EXPECT_EQ(result["findings"][0]["kind"], "compile-error");
  EXPECT_EQ(check(write("indexing.cu", indexing_solution("", "fork_stream = Killed;"))).result()["verdict"], "fail");
}

TEST_F(MachineTrouble, DamagedEvidenceIsMadeAgain) {
  hand_in("s1", right());
  grade();
  const fs::path file = place("run/evidence/s1/indexing.json");
  write_file(file, replaced(read_file(file), "\"right\"", "\"wrong\""));
  EXPECT_THAT(grade().output, HasSubstr("1 pass, 0 fail, 0 unjudged (1 run now)"));
}

TEST_F(MachineTrouble, AParentThatIgnoresItsChildrenChangesNothing) {
  hand_in("s1", right());
  EXPECT_THAT(grade_from("exec env --ignore-signal=CHLD \"$@\"", own_cache()).output, HasSubstr("1 pass"));
}

TEST_F(MachineTrouble, AHeaderThatCannotBeTakenIsNoZero) {
  write("class/above/src/indexing.cu", indexing_solution("#include \"../include/u.h\"", ""));
  write("class/above/include/u.h", "");
  hand_in("macro", indexing_solution("#define H \"u.h\"\n#include H", ""));
  write("class/macro/u.h", "");
  hand_in("link", indexing_solution("#include \"u.h\"", ""));
  fs::create_symlink(write("class/link/v.h", ""), place("class/link/u.h"));
  hand_in("forgotten", indexing_solution("#include \"u.h\"", ""));
  hand_in("unused", indexing_solution("#if 0\n#include \"u.txt\"\n#endif", ""));
  write("class/unused/u.txt", "");
  for (int again = 0; again < 2; ++again) {
    const Ran ran = grade();
    EXPECT_THAT(ran.output, HasSubstr("above indexing is unjudged: it does not build without u.h"));
    EXPECT_THAT(ran.output, HasSubstr("1 pass, 1 fail, 3 unjudged"));
    EXPECT_THAT(gradebook(), HasSubstr("forgotten,forgotten,0,10,fail"));
  }
  EXPECT_EQ(gridmark({"check", place("class/above"), "--lab", "indexing"}).code, 3);
}

TEST_F(MachineTrouble, AFolderThatCannotBeReadCostsOnlyItsStudent) {
  hand_in("s1", right());
  hand_in("s2", indexing_solution("#include \"own/u.h\"", ""));
  const fs::path folder = write("class/s2/own/u.h", "").parent_path();
  fs::permissions(folder, fs::perms(0644));
  const Ran ran = grade_from(R"(((EUID)) || set -- setpriv --bounding-set=-dac_override,-dac_read_search "$@"
                                exec "$@")");
  fs::permissions(folder, fs::perms::owner_all);
  EXPECT_THAT(ran.output, HasSubstr("1 pass, 0 fail, 1 unjudged"));
}

TEST_F(MachineTrouble, AFileWithTheLabsNameAndNotItsFunctionHidesNoWork) {
  hand_in("s1", std::string("\xff\xfev\0o\0i\0d\0", 10));
  write("class/s1/final.cu", right());
  EXPECT_THAT(grade().output, HasSubstr("s1 indexing is unjudged: indexing.cu does not build, and final.cu"));
}

}  // namespace
}  // namespace gridmark::testing
