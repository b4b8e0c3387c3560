#include <fcntl.h>
#include <sys/file.h>

#include <random>
#include <thread>

#include "cli/class_test.h"
#include "common/archives.h"
#include "support/sandbox/process.h"

namespace gridmark::testing {
namespace {

using Grade = ClassTest;

TEST_F(Grade, GivesEveryoneARowAndExitsZeroHoweverTheyDid) {
  hand_in("s1", right());
  hand_in("=s2 <b>", half_right());
  hand_in("s3", "this is not CUDA");
  write("class/s4/report.pdf", "");
  const Ran ran = grade({"--roster", write("roster.csv", "id\ns1\n=s2 <b>\ns3\ns4\ns5\n")});
  EXPECT_EQ(ran.code, 0) << ran.output;
  EXPECT_EQ(gradebook(), R"(student,name,indexing,indexing max,indexing status,indexing raw,indexing notes,remark
'=s2 <b>,'=s2 <b>,5,10,fail,5,,
s1,s1,10,10,pass,10,,
s3,s3,0,10,fail,0,,
s4,s4,,10,missing,,,no lab's file is among report.pdf
s5,,,10,missing,,,nothing handed in
)");
  json graded = json::parse(read_file(place("run/results/s1/indexing.json")));
  EXPECT_NE(graded["seed"], "1");
  graded["seed"] = "1";
  EXPECT_EQ(graded, check(place("class/s1/indexing.cu"), {"--rubric", rubric_}).result());
  EXPECT_THAT(read_file(place("run/index.html")), HasSubstr("=s2 &lt;b&gt;"));
}

TEST_F(Grade, LeavesAnAmbiguousFileUnjudged) {
  hand_in("s1", right());
  hand_in("s1/old", half_right());
  const Ran ran = grade();
  EXPECT_EQ(ran.code, 3);
  EXPECT_THAT(ran.output, HasSubstr("indexing.cu and old/indexing.cu differ"));
  EXPECT_THAT(gradebook(), HasSubstr("s1,s1,,10,unjudged,"));
}

TEST_F(Grade, LeavesTheStaffWhatItCouldNotRunOfAFileThatFails) {
  hand_in("s1", partly_unsupported());
  EXPECT_THAT(grade().output, HasSubstr("cases that could not be run: 0 of 5 with 5 more for the staff to judge"));
  const Ran exported = gridmark({"export", place("run"), "--format", "csv", "--out", place("grades.csv")});
  EXPECT_EQ(exported.code, 3);
  EXPECT_THAT(exported.output, HasSubstr("indexing is out of 5 and not 10"));
  hand_in("s1", right());
  EXPECT_THAT(grade().output, HasSubstr("0 of 5 with 5 more for the staff to judge -> 10 of 10"));
}

TEST_F(Grade, DoesNotPassHostWorkThatIsTooLargeToReplay) {
  rubric_ = write(
      "one.yaml",
      "{version: 1, lab: indexing, cases: {group: g, sizes: 3x5}, criteria: {id: r, kind: correctness, points: 10}}");
  hand_in("s1", R"(static char junk[1 << 24];
void copy_matrix(const double* in, double* out, int rows, int cols) {
  void* sink;
  cudaMalloc(&sink, sizeof junk);
  for (int i = 0; i < 129; ++i) cudaMemcpy(sink, junk, sizeof junk, cudaMemcpyHostToDevice);
  cudaFree(sink);
  cudaMemcpy(out, in, rows * cols * sizeof(double), cudaMemcpyDeviceToDevice);
})");
  EXPECT_THAT(grade().output, HasSubstr("s1 indexing is unjudged: gridmark cannot run code that copies too much"));
}

TEST_F(Grade, MergesALaterDownloadAndRunsOnlyWhatChanged) {
  hand_in("s1", right());
  hand_in("s2", half_right());
  hand_in("s3", half_right());
  EXPECT_THAT(grade().output, HasSubstr("(3 run now)"));
  EXPECT_THAT(grade().output, HasSubstr("(0 run now)"));
  fs::remove_all(place("class/s1"));
  hand_in("s2", right());
  const Ran ran = grade();
  EXPECT_THAT(ran.output, HasSubstr("s2 indexing: 5 of 10 -> 10 of 10\n2 pass, 1 fail, 0 unjudged (1 run now)"));
  EXPECT_EQ(std::distance(fs::directory_iterator(place("run/sources/s2/indexing")), {}), 2);
}

TEST_F(Grade, RescoresFromEvidenceAndKeepsTheStaffsDecisions) {
  hand_in("s1", half_right());
  hand_in("s2", half_right());
  grade();
  EXPECT_EQ(gridmark({"adjust", place("run"), "s2", "--override", "9", "--reason", "shown in person"}).output,
            "s2 indexing: 5 -> 9\n");
  EXPECT_EQ(gridmark({"adjust", place("run"), "--from",
                      write("style.csv", "Style marks\r\nStudent;Points\r\nS1;1,5\r\ns2;\r\n")})
                .output,
            "s1 indexing: 5 -> 6.5\n");
  EXPECT_EQ(gridmark({"adjust", place("run"), "s9", "--excuse"}).code, 2);

  rubric_ = short_rubric(folder_.path(), "  - {id: safe, kind: safety, points: 4}\n");
  const Ran ran = grade();
  EXPECT_THAT(ran.output, HasSubstr("s1 indexing: 5 of 10 -> 7 of 14"));
  EXPECT_THAT(ran.output, HasSubstr("(0 run now)"));
  EXPECT_THAT(
      gradebook(),
      HasSubstr("s1,s1,8.5,14,fail,7,staff points +1.5,\ns2,s2,9,14,fail,7,set by the staff (shown in person),"));
  rubric_ = short_rubric(folder_.path(), "seed: 2\n");
  EXPECT_THAT(grade().output, HasSubstr("(2 run now)"));
}

TEST_F(Grade, GoesFromACanvasDownloadToACanvasUpload) {
  download_ = write("submissions.zip",
                    zip_of({{"samplea_41_1_indexing.cu", right()}, {"sampleb_LATE_42_2_Indexing-1.cu", right()}}));
  rubric_ = short_rubric(folder_.path(), "late: {due: 2031-03-04 23:59, percent_per_day: 20, assume_days: 1}\n");
  EXPECT_EQ(grade().code, 0);
  const fs::path sheet =
      write("sheet.csv", "Student,ID,indexing (5)\nPoints Possible,,10\n\"B, Sample\",42,\n\"A, Sample\",41,\n");
  EXPECT_EQ(
      gridmark({"export", place("run"), "--format", "canvas", "--sheet", sheet, "--out", place("upload.csv")}).code, 0);
  EXPECT_EQ(read_file(place("upload.csv")),
            "Student,ID,indexing (5)\nPoints Possible,,10\n\"B, Sample\",42,8\n\"A, Sample\",41,10\n");
  EXPECT_THAT(read_file(place("run/feedback/sampleb_42.txt")), HasSubstr("1 day late, 20% off\ngrade: 8 of 10"));
  EXPECT_THAT(gridmark({"similar", place("run")}).output, HasSubstr("samplea_41 and sampleb_42"));
}

TEST_F(Grade, TellsStudentsOnlyWhatTheRubricAllowsOfHiddenCases) {
  hand_in("s1", half_right());
  const auto feedback = [&](const std::string& level) {
    rubric_ = write("hidden.yaml", "version: 1\nlab: indexing\nhidden_feedback: " + level +
                                       "\ncases: [{group: open, sizes: [3x5]}, {group: secret, hidden: true, sizes: "
                                       "[33x17]}]\ncriteria: [{id: results, kind: correctness, points: 10}]\n");
    grade();
    return read_file(place("run/feedback/s1.txt"));
  };
  EXPECT_THAT(feedback("everything"), HasSubstr("case 33x17"));
  EXPECT_THAT(feedback("kinds"), ::testing::AllOf(HasSubstr("error[wrong-result]"), HasSubstr("case hidden 1"),
                                                  Not(HasSubstr("33x17")), Not(HasSubstr("561"))));
  EXPECT_THAT(feedback("status"), ::testing::AllOf(HasSubstr("grade: 5 of 10"), Not(HasSubstr("wrong-result"))));
}

TEST_F(Grade, ARunOnAGpuNeedsItsSpeedsUnlessToldToDropThem) {
  rubric_ = short_rubric(folder_.path(),
                         "  - {id: fast, kind: speed, points: 5, cases: all, require: {measure: "
                         "speedup_over_reference, full: 1, zero: 0}}\n");
  hand_in("s1", right());
  ASSERT_EQ(grade().code, 0);
  json manifest = json::parse(read_file(place("run/run.json")));
  manifest["card"] = "Some Card";
  write("run/run.json", manifest.dump());
  const Ran exported = gridmark({"export", place("run"), "--format", "csv", "--out", "-"});
  EXPECT_EQ(exported.code, 3);
  EXPECT_THAT(exported.output, HasSubstr("indexing is out of 10 and not 15"));
  using Arguments = std::vector<std::string>;
  for (const Arguments& command : {Arguments{"resume", place("run")}, {"grade", download_, "--out", place("run")}}) {
    const Ran ran = gridmark(command, {"CUDA_VISIBLE_DEVICES="});
    EXPECT_EQ(ran.code, 2);
    EXPECT_THAT(ran.output, HasSubstr("was graded on the Some Card"));
  }
  EXPECT_EQ(grade().code, 0);
}

TEST_F(Grade, TakesTheMaximumFromTheRubricWhoeverIsUnjudged) {
  rubric_ = write("large.yaml", R"(version: 1
lab: indexing
cases: [{group: small, sizes: [3x5]}, {group: big, large: true, sizes: [4097x4097]}]
criteria: [{id: a, kind: correctness, points: 8, cases: small}, {id: b, kind: correctness, points: 2, cases: big}]
)");
  hand_in("s1", right());
  hand_in("s2", right());
  hand_in("s2/old", half_right());
  grade();
  EXPECT_THAT(gradebook(), HasSubstr("s1,s1,8,8,pass,8,,\ns2,s2,,8,unjudged"));
  EXPECT_THAT(gridmark({"export", place("run"), "--format", "csv", "--out", "-"}).output, HasSubstr("s1,s1,8,8,"));
}

TEST_F(Grade, SaysWhenTheRubricsFileHasChangedSince) {
  hand_in("s1", right());
  grade();
  const std::vector<std::string> resume{"resume", place("run"), "--backend", "sim"};
  EXPECT_THAT(gridmark(resume).output, Not(HasSubstr("has changed")));
  short_rubric(folder_.path(), "  - {id: safe, kind: safety, points: 4}\n");
  EXPECT_THAT(gridmark(resume).output, HasSubstr("short.yaml has changed since"));
  EXPECT_THAT(gradebook(), HasSubstr("s1,s1,10,10,"));
}

TEST_F(Grade, ListsWhatWaitsForTheStaffAndAChangeOfAttempt) {
  rubric_ = short_rubric(folder_.path(), "late: {due: 2031-03-04 23:59, percent_per_day: 20}\n");
  download_ = write("old.zip", zip_of({{"samplea_41_900_indexing.cu", half_right()}}));
  grade();
  download_ = write("new.zip", zip_of({{"renamed_LATE_41_950_indexing.cu", right()}}));
  const Ran ran = grade();
  EXPECT_THAT(ran.output, HasSubstr("attempts that changed:\n  renamed_41 indexing"));
  EXPECT_THAT(ran.output, HasSubstr("renamed_41 indexing: it is late, but not by a known time"));
  EXPECT_FALSE(fs::exists(place("run/feedback/samplea_41.txt")));
}

TEST_F(Grade, TakesAStudentWithTheLongestName) {
  hand_in(std::string(240, 'a'), right());
  hand_in(std::string(255, 'b'), right());
  EXPECT_THAT(grade().output, HasSubstr("2 pass, 0 fail"));
  EXPECT_TRUE(fs::exists(place("run/feedback") / (std::string(240, 'a') + ".txt")));
}

TEST_F(Grade, RefusesAFolderThatIsInUseOrNotARun) {
  hand_in("s1", right());
  write("run/thesis.tex", "");
  EXPECT_THAT(grade().output, HasSubstr("holds other files"));
  fs::remove(place("run/thesis.tex"));
  ASSERT_EQ(grade().code, 0);
  const Descriptor lock(open(place("run/.lock").c_str(), O_RDWR | O_CLOEXEC));
  ASSERT_EQ(flock(lock.get(), LOCK_EX), 0);
  const Ran ran = grade();
  EXPECT_EQ(ran.code, 2);
  EXPECT_THAT(ran.output, HasSubstr("another gridmark is working on"));
}

TEST_F(Grade, ResumesAfterAWriteFails) {
  for (const char* student : {"s1", "s2", "s3"}) hand_in(student, right());
  write("run/.lock", "");
  fs::create_directories(place("run/results/s2/indexing.json"));
  const Ran stopped = grade({"--jobs", "1"});
  EXPECT_NE(stopped.code, 0);
  EXPECT_THAT(stopped.output, HasSubstr("results/s2/indexing.json"));
  EXPECT_THAT(gridmark({"export", place("run"), "--format", "csv", "--out", "-"}).output,
              HasSubstr("not fully graded"));
  fs::remove(place("run/results/s2/indexing.json"));
  EXPECT_THAT(grade().output, HasSubstr("3 pass, 0 fail, 0 unjudged (1 run now)"));
}

TEST_F(Grade, EndsTheSameAfterTwentyKills) {
  for (int i = 0; i < 120; ++i) hand_in("s" + std::to_string(i), i % 3 == 0 ? half_right() : right());
  gridmark(grade_arguments("warm"));
  const Clock::time_point start = Clock::now();
  ASSERT_EQ(gridmark(grade_arguments("alone")).code, 0);
  const Clock::duration whole = Clock::now() - start;

  std::mt19937 random(1);
  const Descriptor nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
  for (int kill = 0; kill < 20; ++kill) {
    const Process doomed({.arguments = gridmark_command(grade_arguments("run"), {"TMPDIR=" + folder_.path().string()}),
                          .output_fd = nowhere.get()});
    std::this_thread::sleep_for(whole * (random() % 1000) / 3000);
  }
  ASSERT_EQ(grade().code, 0);
  EXPECT_EQ(gradebook(), gradebook("alone"));
  for (const fs::directory_entry& file : fs::recursive_directory_iterator(place("run"))) {
    if (file.is_regular_file()) {
      EXPECT_EQ(read_file(file), read_file(place("alone") / fs::relative(file, place("run")))) << file;
    }
  }
}

TEST_F(Grade, KeepsStudentsFromTheRunAndTheGradersEnvironment) {
  const std::string canary = write("canary.txt", "CANARY_TEXT");
  hand_in("reads", indexing_solution("#include <cstdio>", "char text[20] = {}; if (FILE* f = fopen(\"" + canary +
                                                              "\", \"r\")) fread(text, 1, 19, f); puts(text);"));
  hand_in("looks", indexing_solution("#include <cstdio>\n#include <cstdlib>",
                                     "const char* value = getenv(\"CANARY\"); puts(value ? value : \"unset\");"));
  gridmark(grade_arguments("run"), {"CANARY=CANARY_TEXT"});
  const std::string reads = read_file(place("run/results/reads/indexing.json")),
                    looks = read_file(place("run/results/looks/indexing.json"));
  EXPECT_THAT(reads, HasSubstr("forbidden"));
  EXPECT_THAT(looks, HasSubstr("unset"));
  EXPECT_THAT(reads + looks, Not(HasSubstr("CANARY_TEXT")));
}

TEST_F(Grade, StopsWhereTheKernelCannotConfine) {
  hand_in("s1", right());
  const auto without_landlock = [&](const std::vector<std::string>& arguments) {
    std::vector<std::string> command = gridmark_command(arguments);
    command.insert(command.begin(), build_folder() / "tests/without_landlock");
    return run_to_end({.arguments = command}, std::chrono::minutes(10));
  };
  const Completed refused = without_landlock(grade_arguments("run"));
  EXPECT_EQ(refused.status.code, 2);
  EXPECT_THAT(refused.output, HasSubstr("--no-sandbox"));
  EXPECT_EQ(without_landlock(grade_arguments("run", {"--no-sandbox"})).status.code, 0);
  const Completed own =
      without_landlock({"check", place("class/s1/indexing.cu"), "--rubric", rubric_, "--backend", "sim"});
  EXPECT_EQ(own.status.code, 0);
  EXPECT_THAT(own.output, HasSubstr("running without a sandbox"));

  const std::string canary = place("canary.txt");
  hand_in("s1", indexing_solution("#include <cstdio>", "fopen(\"" + canary + "\", \"w\");"));
  EXPECT_THAT(without_landlock(grade_arguments("run", {"--no-sandbox"})).output, HasSubstr("(forbidden)"));
  EXPECT_FALSE(fs::exists(canary));
}

TEST_F(Grade, OrdersUnpackedMoodleDownloadsByTheTimesOfTheirFiles) {
  const std::string file = "/Sample A_7_assignsubmission_file/indexing.cu";
  const fs::path fresh = write("new" + file, right());
  fs::last_write_time(write("old" + file, half_right()), fs::last_write_time(fresh) - std::chrono::hours(48));
  for (const char* name : {"new", "old"}) {
    download_ = place(name);
    grade();
    EXPECT_THAT(gradebook(), HasSubstr("Sample A_7,Sample A,10,10,pass"));
  }
}

}  // namespace
}  // namespace gridmark::testing
