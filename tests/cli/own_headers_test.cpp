#include "common/program.h"
#include "report/result_json.h"

namespace gridmark::testing {
namespace {

/// A race between the main file and a header, an unset variable in a second header of the same name, and a leak.
fs::path write_three_files(const fs::path& folder) {
  write_file(folder / "a/part.cuh", R"(#pragma once
__device__ inline double peek(const double* tile) {
  return tile[threadIdx.x ^ 1];
}
inline void allocate() {
  void* lost = nullptr;
  cudaMalloc(&lost, 4);
}
)");
  write_file(folder / "b/part.cuh", R"(// The sum has no first value.
__device__ inline double sum_of(const double* in, int count) {
  double sum;
  for (int i = 0; i < count; ++i) sum += in[i];
  return sum;
}
__global__ void idle(int* out) { *out = 1; }
)");
  write_file(folder / "indexing.cu", R"(#include "a/part.cuh"
#include "b/part.cuh"
__global__ void kernel(const double* in, double* out) {
  __shared__ double tile[2];
  tile[threadIdx.x] = sum_of(in, gridDim.x);
  const double other = peek(tile);
  if (threadIdx.x == 0) *out = other;
}
void copy_matrix(const double* in, double* out, int, int) {
  allocate();
  kernel<<<1, 2>>>(in, out);
}
)");
  return folder / "indexing.cu";
}

json finding_of_kind(const json& result, const std::string& kind) {
  for (const json& finding : result["findings"]) {
    if (finding["kind"] == kind) return finding;
  }
  return {};
}

TEST(OwnHeaders, HaveTheirFindingsInEveryReportAndInReproAndTrace) {
  const TempFolder temp;
  const fs::path& folder = temp.path();
  const fs::path file = write_three_files(folder), rubric = short_rubric(folder);
  const Ran ran = gridmark({"check", file, "--backend", "sim", "--rubric", rubric, "--all", "--json", folder / "r.json",
                            "--html", folder / "r.html", "--gradescope", folder / "g.json"});
  EXPECT_THAT(ran.output, HasSubstr((folder / "a/part.cuh:3:10: ").string()));
  EXPECT_THAT(ran.output, HasSubstr("   3 |   return tile[threadIdx.x ^ 1];"));
  EXPECT_THAT(ran.output, HasSubstr(file.string() + ":5:3: "));
  EXPECT_THAT(read_file(folder / "g.json"), HasSubstr("b/part.cuh:4:"));
  EXPECT_THAT(read_file(folder / "r.html"), HasSubstr("<h3>b/part.cuh</h3>"));

  const json result = json::parse(read_file(folder / "r.json"));
  const json race = finding_of_kind(result, "race"), leak = finding_of_kind(result, "resource-limit");
  EXPECT_EQ(json({race["file"], race["line"], race["other_line"]}), json({"a/part.cuh", 3, 5}));
  EXPECT_FALSE(race.contains("other_file"));
  EXPECT_THAT(race["message"].get<std::string>(), HasSubstr("on line 3 of a/part.cuh"));
  EXPECT_EQ(json({leak["file"], leak["line"]}), json({"a/part.cuh", 7}));
  EXPECT_EQ(finding_of_kind(result, "uninitialized-read")["subject"], "sum");
  EXPECT_EQ(result["other_lines_not_checked"]["b/part.cuh"], json::array({7}));
  EXPECT_EQ(result_json(read_result(folder / "r.json", ResultOrigin::own)), read_file(folder / "r.json"));

  const Ran repro =
      gridmark({"repro", folder / "r.json", file, "--rubric", rubric, "--out", folder / "bug", "--backend", "sim"});
  EXPECT_THAT(repro.output, HasSubstr("where: launch 1"));
  EXPECT_THAT(read_file(folder / "bug/Makefile"), HasSubstr("BREAK = a/part.cuh:3"));
  EXPECT_THAT(gridmark({"trace", folder / "bug", "--thread", "0"}).output,
              HasSubstr("     3 |   return tile[threadIdx.x ^ 1];"));
}

}  // namespace
}  // namespace gridmark::testing
