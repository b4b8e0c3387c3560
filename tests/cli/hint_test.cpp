#include "cli/class_test.h"
#include "judge/causes/right_solutions.h"

namespace gridmark::testing {
namespace {

class Feedback : public ClassTest {
 protected:
  /// The search has all the time that it needs, however busy the machine is.
  fs::path rubric_of(const std::string& lab, const std::string& sizes, const std::string& more = {}) {
    return write("rubric.yaml",
                 "version: 1\nlab: " + lab + "\nlimits: {hint_seconds: 600}\ncases: [{group: all, sizes: [" + sizes +
                     "]}, {group: secret, hidden: true, sizes: [" + (lab == "matmul" ? "7x7x7" : "41x43") +
                     "]}]\ncriteria: [{id: results, kind: correctness, points: 10}]\n" + more);
  }
};

TEST_F(Feedback, GivesAStudentTheLineAndTheStaffTheEdit) {
  const fs::path rubric = rubric_of("indexing", "3x5, 33x17");
  const Source wrong = kCopy.with("col < cols", "col <= cols");
  const fs::path file = write("class/s1/indexing.cu", wrong.text);
  const json result = check(file, {"--rubric", rubric, "--hint"}).result();
  EXPECT_EQ(result["hint"]["line"], 5);
  EXPECT_EQ(result["hint"]["kind"], "mend-bound");
  EXPECT_FALSE(result["hint"].contains("edit"));
  EXPECT_EQ(result["score"], check(file, {"--rubric", rubric}).result()["score"]);

  write("class/s2/indexing.cu", "// mine\n" + wrong.text);
  ASSERT_EQ(
      gridmark({"grade", place("class"), "--out", place("run"), "--rubric", rubric, "--backend", "sim", "--hint"}).code,
      0);
  // A later run that seeks none keeps the hints that still hold.
  ASSERT_EQ(gridmark({"resume", place("run"), "--backend", "sim"}).code, 0);
  EXPECT_THAT(read_file(place("run/index.html")),
              ::testing::ContainsRegex(
                  "2 students</b>: a bound or a condition is wrong.*`&lt;=` becomes `&lt;`.*s1, line 5.*s2, line 6"));
  EXPECT_THAT(read_file(place("run/feedback/s1.txt")),
              ::testing::AllOf(HasSubstr("hint: look at line 5"), Not(HasSubstr("col < cols"))));
  EXPECT_THAT(gridmark({"repro", place("run"), "s1", "--out", place("bug"), "--backend", "sim"}).output,
              HasSubstr("  +   if (row < rows && col < cols) out"));
}

TEST_F(Feedback, FindsABarrierInAHeaderAmongEditsThatDoNotCompile) {
  write("tiles.cuh", "#pragma once\n#include <cstdio>\n" + kProduct.with("[x];\n    __syncthreads();", "[x];").text);
  const fs::path file = write("matmul.cu", "#include \"tiles.cuh\"\n");
  const Ran ran =
      gridmark({"check", file, "--backend", "sim", "--hint", "--rubric", rubric_of("matmul", "2x3x5, 17x18x35")});
  EXPECT_THAT(ran.output, HasSubstr("hint: look just after line 13 of tiles.cuh: a barrier is missing"));
}

TEST_F(Feedback, HasNoHintIfTheRubricSaysSoOrOnlyAHiddenCaseFails) {
  const fs::path file = write("indexing.cu", kCopy.with("col < cols", "col <= cols").text);
  const Ran off = gridmark(
      {"check", file, "--backend", "sim", "--hint", "--rubric", rubric_of("indexing", "3x5", "hints: false\n")});
  EXPECT_THAT(off.output,
              ::testing::AllOf(HasSubstr("turns hints off"), Not(HasSubstr("hint:")), Not(HasSubstr("--hint"))));
  const Ran hidden = gridmark({"check", file, "--backend", "sim", "--hint", "--rubric", rubric_of("indexing", "8x16")});
  EXPECT_EQ(hidden.code, 1);
  EXPECT_THAT(hidden.output, ::testing::AllOf(HasSubstr("goes wrong in a visible case"), Not(HasSubstr("hint:"))));
}

TEST_F(Feedback, ShowsNvccsWarningsInTheFindingOnTheirLineAndTheOthersAfterIt) {
  Source source = kProduct.with("__syncthreads();", "__syncthreads;");
  source.text += "__global__ void other() { int unused; }\n";
  const json result = check(write("matmul.cu", source.text), {"--rubric", rubric_of("matmul", "17x18x35")}).result();
  EXPECT_EQ(result["findings"][0]["kind"], "race");
  EXPECT_THAT(result["findings"][0]["cause"].get<std::string>(), HasSubstr("never called"));
  EXPECT_EQ(result["findings"][0]["compiler_warnings"],
            json::parse(R"([{"line": 10, "message": "expression has no effect"}])"));
  EXPECT_EQ(result["compiler_warnings"][0]["line"], 19);
  EXPECT_EQ(std::ranges::count_if(result["findings"], [](const json& finding) { return !finding.contains("follows"); }),
            1);
}

TEST_F(Feedback, SaysWhichInputsCountWronglyWhereTheTextShowsNoCause) {
  const fs::path file = write("heat-global.cu", kHeat.with("r * (around", "(around").text);
  const json result =
      check(file, {"--rubric", write("rubric.yaml",
                                     "version: 1\nlab: heat-global\ncases: [{group: all, sizes: [3x3], with: {steps: "
                                     "1}}]\ncriteria: [{id: results, kind: correctness, points: 10}]\n")})
          .result();
  EXPECT_THAT(result["findings"][0]["cause"].get<std::string>(),
              HasSubstr("u[1][1] takes u[0][1] 1 times and not 0.19 times, so a factor of r is missing"));
}

}  // namespace
}  // namespace gridmark::testing
