#include "common/program.h"

namespace gridmark::testing {
namespace {

class Check : public ::testing::Test {
 protected:
  fs::path write(const std::string& name, const std::string& text) {
    write_file(folder_.path() / name, text);
    return folder_.path() / name;
  }
  Ran check_briefly(const fs::path& file, const std::string& more_rubric = {}) {
    return check(file, {"--rubric", short_rubric(folder_.path(), more_rubric)});
  }

  TempFolder folder_;
};

/// As on a machine with no GPU, whatever this one has.
const std::vector<std::string> kNoGpu{"CUDA_VISIBLE_DEVICES="};

TEST_F(Check, LeavesSpeedOutOfTheScoreWithoutAGpu) {
  const Ran ran = gridmark({"check", submission("indexing-coalesced"), "--json", "-"}, kNoGpu);
  const json result = ran.result();
  EXPECT_EQ(ran.code, 0);
  EXPECT_EQ(result["schema"], 1);
  EXPECT_EQ(result["lab"], "indexing");
  EXPECT_EQ(result["backend"], "sim");
  EXPECT_EQ(result["score"], 85);
  EXPECT_EQ(result["max_score"], 85);
  EXPECT_EQ(result["criteria"].back()["kind"], "speed");
  EXPECT_EQ(result["criteria"].back()["status"], "not-measured");
  EXPECT_EQ(result["cases"][0],
            json::parse(R"({"name": "1x1", "settings": {"rows": 1, "cols": 1}, "status": "pass", "sim": "right"})"));
}

TEST_F(Check, GivesTheSameResultOnAnyNumberOfCores) {
  const fs::path file = submission("inplace-blocks-overwrite-mirror");
  const Ran alone = check(file, {"--jobs", "1"});
  EXPECT_EQ(alone.code, 1);
  EXPECT_EQ(check(file, {"--jobs", "5"}).output, alone.output);
}

TEST_F(Check, PutsTheCauseFirstWithBothItsLines) {
  const Ran ran = gridmark({"check", submission("transpose-no-barrier"), "--backend", "sim"});
  EXPECT_EQ(ran.code, 1);
  EXPECT_THAT(ran.output, ::testing::ContainsRegex("^[^\n]*transpose.cu:[0-9]+:[0-9]+: error\\[race\\]: "));
  EXPECT_THAT(ran.output,
              ::testing::ContainsRegex("13 \\| .*one thread writes it\n +19 \\| .*another reads it\n.*= help: "));
  EXPECT_THAT(ran.output,
              ::testing::ContainsRegex("transpose.cu: fail, [0-9.]+ of 85, in the simulator\nleft for [^\n]*\n$"));
}

TEST_F(Check, SkipsTheCasesAfterAHang) {
  const Ran ran = check_briefly(submission("indexing-stride-of-zero"), "limits: {million_instructions: 1}\n");
  EXPECT_EQ(ran.result()["cases"][0]["sim"], "hung");
  EXPECT_EQ(ran.result()["cases"][1]["status"], "skipped");
  EXPECT_EQ(ran.result()["score"], 0);
}

TEST_F(Check, TakesAFileAsWindowsSavesIt) {
  const std::string clean = indexing_solution("// caf\xc3\xa9");
  std::string saved = "\xef\xbb\xbf";
  for (const char letter : clean) saved += letter == '\n' ? "\r\n" : std::string(1, letter);
  const Ran ran = check_briefly(write("my work/Indexing.CU", saved));
  EXPECT_EQ(ran.code, 0);
  EXPECT_EQ(ran.output, check_briefly(write("indexing.cu", clean)).output);
}

TEST_F(Check, BuildsAgainWhenOnlyAHeaderChanges) {
  const fs::path file = write("indexing.cu", indexing_solution("#include \"parts/skip.h\"", "if (kSkip) return;"));
  write("parts/skip.h", "constexpr bool kSkip = false;");
  EXPECT_EQ(check_briefly(file).code, 0);
  write("parts/skip.h", "constexpr bool kSkip = true;");
  EXPECT_EQ(check_briefly(file).code, 1);
}

TEST_F(Check, KeepsWhatIsPrintedAsText) {
  const fs::path file =
      write("indexing.cu", indexing_solution("#include <cstdio>", R"(printf("<script>\x1b[2J\xff\n");)"));
  const fs::path page = folder_.path() / "out/page.html";
  const Ran ran = check(file, {"--rubric", short_rubric(folder_.path()), "--html", page});
  EXPECT_EQ(ran.result()["cases"][0]["output"], "<script>\x1b[2J\xef\xbf\xbd\n");
  EXPECT_THAT(read_file(page), HasSubstr("&lt;script&gt;?[2J"));
  EXPECT_THAT(read_file(page), Not(HasSubstr("<script>")));
}

TEST_F(Check, CannotIncludeAFileFromOutside) {
  const fs::path canary = write("elsewhere/canary.h", "#error CANARY_TEXT\n");
  for (const std::string& reach :
       {"#include \"" + canary.string() + "\"", std::string("#include \"../elsewhere/canary.h\""),
        "asm(\".incbin \\\"" + canary.string() + "\\\"\");"}) {
    const Ran ran = check_briefly(write("work/indexing.cu", indexing_solution(reach)));
    EXPECT_EQ(ran.code, 1) << reach << ran.output;
    EXPECT_THAT(ran.output, Not(HasSubstr("CANARY_TEXT")));
  }
}

TEST_F(Check, RefusesAHugeFileWithoutCompilingIt) {
  const Ran ran = check_briefly(write("indexing.cu", std::string(2 << 20, '/')));
  EXPECT_EQ(ran.code, 1);
  EXPECT_EQ(ran.result()["findings"][0]["kind"], "resource-limit");
}

TEST_F(Check, NamesTheCauseOfBadUsage) {
  const std::string file = write("mine.cu", indexing_solution());
  const std::string broken = write("broken.yaml", "version: 1\nlab: indexing\ncasses: []\n");
  const std::vector<std::pair<std::vector<std::string>, std::string>> mistakes{
      {{"check", file}, "add `--lab ID`"},
      {{"check", file, "--lab", "matmull"}, "did you mean `matmul`?"},
      {{"check", "absent.cu"}, "absent.cu"},
      {{"check", file, "--backend", "cpu"}, "cpu"},
      {{"check", file, "--lab", "indexing", "--backend", "gpu"}, "--backend sim"},
      {{"check", file, "--rubric", broken}, "broken.yaml:3"},
      {{"check", file, "--lab", "wave", "--rubric", short_rubric(folder_.path())}, "this rubric is for `indexing`"},
      {{"bench"}, "needs a GPU"},
      {{}, "check"}};
  for (const auto& [arguments, cause] : mistakes) {
    const Ran ran = gridmark(arguments, kNoGpu);
    EXPECT_EQ(ran.code, 2) << ran.output;
    EXPECT_THAT(ran.output, HasSubstr(cause));
  }
}

TEST(Labs, AreListedWithTheContractsSignatures) {
  const std::string output = gridmark({"labs"}).output;
  EXPECT_TRUE(output.starts_with("indexing "));
  EXPECT_LT(output.find("\ntranspose "), output.find("\nlaplacian "));
  for (const char* signature :
       {"void copy_matrix(const double* in, double* out, int rows, int cols)",
        "void heat(float* u, float* scratch, int nx, int ny, int steps, float r)",
        "void laplacian(const float* in, float* out, int nx, int ny, int nz, float c0, float c1)",
        "void matmul(const float* a, const float* b, float* c, int m, int n, int k)",
        "void wave(double* y, double* v, double* scratch, int n, int steps, double dt, double dx2inv)",
        "void transpose(const float* in, float* out, int rows, int cols)", "void transpose_inplace(int* a, int n)"}) {
    EXPECT_THAT(output, HasSubstr(signature));
  }
}

}  // namespace
}  // namespace gridmark::testing
