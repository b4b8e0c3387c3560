#include <map>

#include "common/program.h"

namespace gridmark::testing {
namespace {

/// Each line has one mistake, and the words that its help must have. nvcc finds them all in one run.
void expect_help(const std::vector<std::pair<std::string, std::string>>& mistakes) {
  std::string source;
  for (const auto& [line, help] : mistakes) source += line + "\n";
  const TempFolder folder;
  write_file(folder.path() / "indexing.cu", source);
  const json findings = check(folder.path() / "indexing.cu").result()["findings"];
  std::map<int, std::string> helps;
  for (const json& finding : findings) helps[finding["line"]] += finding["help"].get<std::string>();
  for (int i = 0; i < std::ssize(mistakes); ++i)
    EXPECT_THAT(helps[i + 1], HasSubstr(mistakes[i].second)) << findings.dump(1);
}

TEST(CompileHelp, KnowsSlipsOfSpellingAndType) {
  expect_help({{"__global__ void a() { __syncthread(); }", "two underscores"},
               {"__global__ void b(int* p) { *p = threadidx.x; }", "built-in variables"},
               {"__global__ void c(int* p) { *p = blockIdx * 2; }", "built-in variables"},
               {"__global__ void d(int n) { __shared__ float tile[n]; }", "known when compiling"},
               {"__global__ void e(const float* p) { p[0] = 1; }", "inputs are const"},
               {"__global__ void f(float* p) { p[0][1] = 1; }", "the arrays are flat"},
               {"void g(const float* p) { f<<<1, 1>>>(p); }", "pointer to const"},
               {"void h() { f<<<1, 1>>>(); }", "number of arguments"},
               {"void i() { count = 1; }", "spelling"}});
}

TEST(CompileHelp, NamesUtf16AsTheCause) {
  std::string wide = "\xff\xfe";
  for (const char letter : indexing_solution()) wide += {letter, '\0'};
  const TempFolder folder;
  write_file(folder.path() / "indexing.cu", wide);
  EXPECT_EQ(check(folder.path() / "indexing.cu").result()["findings"][0]["help"], "save it as UTF-8");
}

TEST(CompileHelp, KnowsMixUpsOfHostAndDevice) {
  expect_help({{"__global__ int a() { return 1; }", "returns nothing"},
               {"__global__ void b() {} void c() { b(); }", "<<<grid, block>>>"},
               {"__device__ void f() {} void g() { f(); }", "call it from a kernel"},
               {"void d() {} void h() { d<<<1, 1>>>(); }", "only a __global__ function"},
               {"__global__ void i() { __shared__ int sum = 0; }", "let the threads fill it"}});
  // nvcc looks for this one only in a file that has no other.
  expect_help({{"void a() {} __global__ void b() { a(); }", "only __device__ functions"}});
}

TEST(SwallowedLine, IsNamedBesideTheErrorOrHealedIfTheBackslashIsHalfALetter) {
  const TempFolder folder;
  const auto result_with = [&](const std::string& comment) {
    write_file(folder.path() / "indexing.cu", indexing_solution("", comment));
    return check(folder.path() / "indexing.cu", {"--rubric", short_rubric(folder.path())}).result();
  };
  EXPECT_THAT(result_with("// C:\\labs\\")["findings"][0]["note"].get<std::string>(),
              HasSubstr("line 7 ends in a backslash, so it swallows line 8"));
  EXPECT_EQ(result_with("// \xa6\xa8\xa5\x5c")["verdict"], "pass");
}

}  // namespace
}  // namespace gridmark::testing
