#include "cli/class_test.h"
#include "support/sandbox/process.h"

namespace gridmark::testing {
namespace {

using Course = ClassTest;

TEST_F(Course, ANewLabWorksAndItsRunStandsWithoutTheCourse) {
  const std::string course = place("my course");
  ASSERT_EQ(gridmark({"new-lab", "axpy", "--course", course}).code, 0);
  const Ran validated = gridmark({"validate", "axpy", "--course", course, "--backend", "sim"});
  EXPECT_EQ(validated.code, 0) << validated.output;
  EXPECT_THAT(validated.output, HasSubstr("the baseline misses technique points"));
  EXPECT_THAT(gridmark({"labs"}).output, Not(HasSubstr("axpy")));

  write("class/student-01/axpy.cu", read_file(course + "/reference/axpy/reference.cu"));
  ASSERT_EQ(gridmark({"grade", download_, "--out", place("run"), "--course", course, "--backend", "sim"}).code, 0);
  fs::remove_all(course);
  EXPECT_EQ(gridmark({"resume", place("run"), "--backend", "sim"}).code, 0);
  write("next/student-01/indexing.cu", right());
  write("other course/rubrics/indexing.yaml", read_file(rubric_));
  const Ran next =
      gridmark({"grade", place("next"), "--out", place("run"), "--course", place("other course"), "--backend", "sim"});
  EXPECT_THAT(next.output, HasSubstr("2 pass, 0 fail, 0 unjudged (1 run now)"));
  EXPECT_EQ(gridmark({"adjust", place("run"), "student-01", "--lab", "axpy", "--points", "-5"}).code, 0);
  EXPECT_THAT(gradebook(), HasSubstr("student-01,student-01,80,85,pass"));
}

TEST_F(Course, AChangeToAHeaderOfTheOracleRegradesAndItsNanIsNoZero) {
  const std::string course = place("course");
  ASSERT_EQ(gridmark({"new-lab", "axpy", "--course", course}).code, 0);
  write("course/labs/axpy/oracle.cpp", R"(#include "oracle.h"
#include "offset.inc"
void solve(const gridmark::oracle::Problem& p) { p["out"].data[0] = p["a"].value * p["x"].data[0] + p["y"].data[0] + kOffset; }
double unit(const gridmark::oracle::Problem&, const char*) { return 1e-6; }
const gridmark::oracle::Oracle gridmark_oracle{2, solve, unit};
)");
  rubric_ =
      write("one.yaml",
            "{version: 1, lab: axpy, cases: {group: g, sizes: 1}, criteria: {id: r, kind: correctness, points: 10}}");
  write("class/student-01/axpy.cu", read_file(course + "/reference/axpy/reference.cu"));
  const auto graded_with = [&](const std::string& offset) {
    write("course/labs/axpy/offset.inc", "constexpr double kOffset = " + offset + ";");
    return grade({"--course", course}).output;
  };
  EXPECT_THAT(graded_with("1"), HasSubstr("fail, 0 of 10"));
  EXPECT_THAT(graded_with("0"), HasSubstr("0 of 10 -> 10 of 10"));
  EXPECT_THAT(graded_with("__builtin_nan(\"\")"), HasSubstr("the oracle of axpy gives NaN"));
}

TEST_F(Course, ALabWithAScalarResultIsGradedAndItsFailureTraced) {
  const fs::path course = place("course");
  ASSERT_EQ(gridmark({"new-lab", "reduction", "--from", "reduction", "--course", course}).code, 0);
  const Ran validated = gridmark({"validate", "reduction", "--course", course, "--backend", "sim"});
  EXPECT_EQ(validated.code, 0) << validated.output;

  write("class/student-01/reduction.cu", R"(
__global__ void add(const float* in, float* total, int n) {
  for (int i = threadIdx.x; i < n; i += 64) atomicAdd(total, in[i]);
}
void sum(const float* in, float* total, int n) { add<<<1, 64>>>(in, total, n); }
)");
  ASSERT_EQ(gridmark({"grade", download_, "--out", place("run"), "--course", course, "--backend", "sim"}).code, 0);
  EXPECT_THAT(gridmark({"repro", place("run"), "student-01", "--out", place("bug")}).output,
              HasSubstr("total[0], which nothing has written"));
  EXPECT_FALSE(fs::exists(place("bug/course/reference")));
  const Ran traced = gridmark({"trace", place("bug"), "--element", "total[0]"});
  EXPECT_EQ(traced.code, 0);
  EXPECT_THAT(traced.output, HasSubstr("line 3"));
}

TEST_F(Course, ACopyOfAShippedLabKeepsItsFunctionAndTakesTheNewName) {
  ASSERT_EQ(gridmark({"new-lab", "product", "--from", "matmul", "--course", place("course")}).code, 0);
  EXPECT_THAT(read_file(place("course/rubrics/product.yaml")), HasSubstr("lab: product\n"));
  EXPECT_THAT(gridmark({"labs", "--course", place("course")}).output,
              ::testing::ContainsRegex("product +Tiled[^\n]*\n +void matmul"));
  EXPECT_TRUE(fs::exists(place("course/reference/product/tuned.cu")));
}

TEST_F(Course, ItsRubricReplacesThatOfAShippedLab) {
  write("course/rubrics/indexing.yaml", read_file(rubric_));
  EXPECT_EQ(check(write("indexing.cu", right()), {"--course", place("course")}).result()["max_score"], 10);
}

TEST_F(Course, TwoArgumentsOfOneNameAreAMistake) {
  write("course/labs/mine/lab.yaml", R"({version: 1, title: Mine, function: f, work: arithmetic, smallest_extent: 1,
arguments: [{name: n, type: int}, {name: n, type: int}]})");
  EXPECT_THAT(gridmark({"labs", "--course", place("course")}).output,
              HasSubstr("lab.yaml:2: there are two arguments named `n`"));
}

TEST_F(Course, NewLabOverwritesNothingAndRefusesOddNames) {
  write("course/student_template/mine.cu", "// a draft");
  const Ran clash = gridmark({"new-lab", "mine", "--course", place("course")});
  EXPECT_EQ(clash.code, 2);
  EXPECT_THAT(clash.output, HasSubstr("mine.cu exists already"));
  EXPECT_FALSE(fs::exists(place("course/labs")));
  EXPECT_THAT(gridmark({"new-lab", "../up", "--course", place("course")}).output, HasSubstr("cannot name a lab"));
  EXPECT_THAT(gridmark({"new-lab", "other"}).output, HasSubstr("--course"));
}

TEST(Completion, OffersCommandsFlagsAndChoices) {
  const std::string script = gridmark({"completion"}).output;
  const auto offers = [&](const std::string& words) {
    const std::string call =
        "COMP_WORDS=(gridmark " + words + "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _gridmark; echo ${COMPREPLY[@]}";
    return run_to_end({.arguments = {"/bin/bash", "-c", script + call}}, std::chrono::minutes(1)).output;
  };
  EXPECT_EQ(offers("ch"), "check\n");
  EXPECT_EQ(offers("grade --ros"), "--roster\n");
  EXPECT_EQ(offers("check --lab heat"), "heat-global heat-texture\n");
  EXPECT_EQ(offers("explain ra"), "race\n");
  EXPECT_EQ(offers("check matm"), "\n");
}

}  // namespace
}  // namespace gridmark::testing
