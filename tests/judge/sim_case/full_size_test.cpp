// Faults that only large sizes have, each beside the right code that it is one change away from.
#include <gmock/gmock.h>

#include "common/program.h"

namespace gridmark::testing {
namespace {

/// Checks a solution to `indexing` on one small case and one large one.
json check_large_copy(const std::string& source, const std::string& size = "5003x4001") {
  const TempFolder folder;
  write_file(folder.path() / "rubric.yaml", R"(version: 1
lab: indexing
cases: [{group: small, sizes: [33x17]}, {group: big, large: true, sizes: [)" +
                                                size + R"(]}]
criteria:
  - {id: results, kind: correctness, points: 50}
  - {id: safe, kind: safety, points: 30}
  - {id: coalesced, kind: technique, points: 20, cases: big, require: {measure: load_waste, full: 1.6, zero: 2.4}}
)");
  write_file(folder.path() / "indexing.cu", source);
  return check(folder.path() / "indexing.cu", {"--rubric", folder.path() / "rubric.yaml"}).result();
}

/// `kernels` start on line 5. The function runs `statements` at large sizes, with a spare array and a grid at hand.
std::string when_large(const std::string& kernels, const std::string& statements) {
  return R"(#define I (blockIdx.x * 256 + threadIdx.x)
__global__ void copy(const double* from, double* to, int n) {
  if (I < n) to[I] = from[I];
}
)" + kernels +
         R"(
void copy_matrix(const double* in, double* out, int rows, int cols) {
  const int n = rows * cols, grid = (n + 255) / 256;
  if (n < 100000) return copy<<<grid, 256>>>(in, out, n);
  double* spare;
  cudaMalloc(&spare, n * sizeof(double));
  )" + statements +
         R"(
  cudaFree(spare);
})";
}

struct LargeFault {
  const char* name;
  std::string kernels, statements;  ///< with a `$` in one of them
  const char *right, *wrong;        ///< what takes its place
  const char* kind;
  int line;

  std::string source(const std::string& choice) const {
    std::string text = when_large(kernels, statements);
    return text.replace(text.find('$'), 1, choice);
  }
};

std::ostream& operator<<(std::ostream& out, const LargeFault& fault) { return out << fault.name; }

const std::string kRunBig = "big<<<grid, 256>>>(in, out, n);";
const std::string kRunBigSecond = "copy<<<grid, 256>>>(in, spare, n); big<<<grid, 256>>>(spare, out, n);";
const std::string kBig = "__global__ void big(const double* in, double* out, int n) {\n";

const std::vector<LargeFault> kLargeFaults{
    {"StrayRead", kBig + "if (I < $) { double v = *(volatile const double*)&in[I]; if (I < n) out[I] = v; } }", kRunBig,
     "n", "n + 1", "out-of-bounds", 6},
    {"StrayReadThatTheOptimiserHides", kBig + "double v = in[$];\nif (I < n) out[I] = v; }", kRunBig, "min(I, n - 1)",
     "I", "out-of-bounds", 6},
    {"StrayWriteInALaterLaunch", kBig + "if (I $ n) out[I] = in[min(I, n - 1)]; }", kRunBigSecond, "<",
     "<=", "out-of-bounds", 6},
    {"StrayWriteInTheLastOfManyLaunches", kBig + "out[n + I] = in[n + I]; }",
     "for (int at = 0; at < n; at += 40000) { int m = min(40000, n - at); big<<<$, 256>>>(in, out, at); "
     "if (m % 256) copy<<<1, 256>>>(in + at + m / 256 * 256, out + at + m / 256 * 256, m % 256); }",
     "m / 256", "156", "out-of-bounds", 6},
    {"MissingBarrier",
     kBig + "__shared__ double s[256]; s[255 - threadIdx.x] = in[min(I ^ 255, n - 1)]; $\n"
            "if (I < n) out[I] = s[threadIdx.x]; }",
     kRunBig, "s[255 - threadIdx.x] = in[min(I ^ 255, n - 1)]; __syncthreads();", "", "race", 0},
    {"RaceOfNeighbouringBlocks",
     kBig + "if (I < n) out[I] = 0; __syncthreads();\n"
            "int i = blockIdx.x * 256 + threadIdx.x + $; if (i < n) out[i] = in[i]; }",
     kRunBig, "0", "1", "race", 0},
    {"RaceOfStreams", "",
     "cudaStream_t s; cudaStreamCreateWithFlags(&s, $); cudaMemsetAsync(out, 0, n * sizeof(double), s);"
     "copy<<<grid, 256>>>(in, out, n); cudaStreamDestroy(s);",
     "cudaStreamDefault", "cudaStreamNonBlocking", "race", 3},
    {"IndexThatOverflows", kBig + "if (I < n) out[I] = in[($)I * 256 / 256]; }", kRunBig, "long", "unsigned",
     "wrong-result", 6},
    {"WrongAfterACopy", kBig + "if (I < n) out[I] = in[I] * $; }",
     "cudaMemcpy2D(spare, cols * 8, in, cols * 8, cols * 8, rows, cudaMemcpyDeviceToDevice);"
     "big<<<grid, 256>>>(spare, out, n);",
     "1", "1.001", "wrong-result", 6},
    {"WrongInASecondLaunch", kBig + "if (I < n) out[I] = in[I] * $; }", kRunBigSecond, "1", "1.001", "wrong-result", 6},
    {"ZeroStrideThatTheOptimiserDividesBy",
     "__global__ void big(double* out, int step) {\ndouble sum = 0; for (int i = 0; i < 8; i += step) sum += 1; *out = "
     "sum; }",
     "big<<<1, 1>>>(spare, $ / rows); copy<<<grid, 256>>>(in, out, n);", "8192", "4096", "timeout", 6},
    {"GridTooTall", "", "copy<<<$, 256>>>(in, out, n);", "grid", "dim3(1, grid)", "launch-error", 11},
    {"ChangedInput", kBig + "if (I < n) out[I] = in[I];\nif (I == $) *(double*)in = 2; }", kRunBig, "-1", "0",
     "input-modified", 7},
    {"AllocationPastTheLimit", "",
     "double* more; if (cudaMalloc(&more, $ * sizeof(double)) == cudaSuccess) copy<<<grid, 256>>>(in, out, n); "
     "cudaFree(more);",
     "size_t(n)", "size_t(n) * rows", "api-error", 11},
};

class OnlyWhenLarge : public ::testing::TestWithParam<LargeFault> {};

TEST_P(OnlyWhenLarge, IsFoundAndItsRepairIsNotAccused) {
  const LargeFault& fault = GetParam();
  const json right = check_large_copy(fault.source(fault.right));
  EXPECT_EQ(right["findings"], json::array());
  EXPECT_EQ(right["score"], 100) << right["criteria"];

  const json wrong = check_large_copy(fault.source(fault.wrong));
  ASSERT_EQ(wrong["verdict"], "fail");
  EXPECT_LT(wrong["score"], 100);
  const json& finding = wrong["findings"][0];
  EXPECT_EQ(finding["kind"], fault.kind) << finding;
  EXPECT_EQ(finding["case"], "5003x4001");
  EXPECT_TRUE(fault.line == 0 || finding["line"] == fault.line) << finding;
}

INSTANTIATE_TEST_SUITE_P(FullSize, OnlyWhenLarge, ::testing::ValuesIn(kLargeFaults),
                         [](const auto& info) { return info.param.name; });

/// Right programs whose sampled blocks read what unsampled ones would have written.
TEST(FullSize, ReportsNothingThatDependsOnUnsampledBlocks) {
  const std::vector<std::pair<std::string, std::string>> programs{
      // Values that other blocks staged, backwards.
      {kBig + "if (I < n) out[n - 1 - I] = in[I]; }",
       "big<<<grid, 256>>>(in, spare, n); big<<<grid, 256>>>(spare, out, n);"},
      // Indices that other blocks worked out. Unknown ones would all lead to one element.
      {"__global__ void plan(long* at, int n) { if (I < n) at[n - 1 - I] = n - 1 - I; }\n"
       "__global__ void big(const long* at, const double* in, double* out, int n) { if (I < n) out[at[I]] = in[at[I]]; "
       "}",
       "plan<<<grid, 256>>>((long*)spare, n); big<<<grid, 256>>>((long*)spare, in, out, n);"},
      // Sums to which far blocks add.
      {kBig +
           "if (I < n) { atomicAdd(&out[I], in[I] / 2); atomicAdd(&out[(I + n / 3) % n], in[(I + n / 3) % n] / 2); } }",
       "cudaMemset(out, 0, n * sizeof(double));" + kRunBig},
      // A count that the host checks.
      {"__device__ int done;\n" + kBig + "if (I < n) { out[I] = in[I]; if (threadIdx.x == 0) atomicAdd(&done, 1); } }",
       kRunBig + "int count; cudaMemcpyFromSymbol(&count, done, sizeof count); if (count != grid) abort();"},
      // Work that blocks take from a queue.
      {"__device__ int next;\n" + kBig +
           "__shared__ int at; if (threadIdx.x == 0) at = atomicAdd(&next, 256); __syncthreads();\n"
           "if (at + threadIdx.x < n) out[at + threadIdx.x] = in[at + threadIdx.x]; }",
       kRunBig},
      // A chain in which each block waits for the one with the ticket before its own.
      {"__device__ int next, finished;\n" + kBig +
           "__shared__ int turn; if (threadIdx.x == 0) { turn = atomicAdd(&next, 1);\n"
           "while (atomicAdd(&finished, 0) != turn) {} __threadfence(); } __syncthreads();\n"
           "int i = turn * 256 + threadIdx.x; if (i < n) out[i] = in[i]; __syncthreads();\n"
           "if (threadIdx.x == 0) { __threadfence(); atomicAdd(&finished, 1); } }",
       kRunBig},
      // The same chain in the order of the blocks, so that a sampled block waits for one that never runs.
      {"__device__ volatile int finished;\n" + kBig +
           "if (threadIdx.x == 0) { while (finished != blockIdx.x) {} __threadfence(); } __syncthreads();\n"
           "if (I < n) out[I] = in[I]; __syncthreads();\n"
           "if (threadIdx.x == 0) { __threadfence(); finished = blockIdx.x + 1; } }",
       kRunBig},
      // Values that pass through a tile and a shuffle.
      {kBig + "__shared__ double s[256]; s[threadIdx.x] = I < n ? in[n - 1 - I] : 0; __syncthreads();\n"
              "double v = __shfl_xor_sync(~0u, s[threadIdx.x ^ 1], 1); if (I < n) out[I] = v; }",
       "big<<<grid, 256>>>(in, spare, n); big<<<grid, 256>>>(spare, out, n);"},
  };
  for (const auto& [kernels, statements] : programs) {
    const json result = check_large_copy(when_large(kernels, statements));
    EXPECT_EQ(result["findings"], json::array()) << kernels;
    EXPECT_EQ(result["score"], 100) << kernels;
  }
}

TEST(FullSize, RunsEveryBlockWhereThatIsCheap) {
  const auto source = [](const char* skipped) {
    return when_large(kBig + "if (I < n && blockIdx.x != " + skipped + ") out[I] = in[I]; }", kRunBig);
  };
  const json right = check_large_copy(source("-1"), "401x301");
  EXPECT_EQ(right["sampled_cases"][0]["sample"]["blocks_run"], 472);
  EXPECT_EQ(check_large_copy(source("333"), "401x301")["findings"][0]["kind"], "wrong-result");
}

TEST(FullSize, ScalesItsCountsToTheWholeLaunch) {
  const json sampled = check_large_copy(when_large("", "copy<<<grid, 256>>>(in, out, n);"))["sampled_cases"][0];
  EXPECT_LT(sampled["sample"]["blocks_run"], sampled["sample"]["blocks_launched"].get<int>() / 10);
  double bytes = 0;
  for (const json& line : sampled["counters"]) bytes += line["global_loads"]["bytes"].get<double>();
  EXPECT_NEAR(bytes, 8.0 * 5003 * 4001, 100);
}

TEST(FullSize, CountsEachOfTwoLaunchesThatTakeTurnsAsItself) {
  const json sampled = check_large_copy(
      when_large(kBig + "if (I < 5003 * 4001 && n > 0) out[I] = in[I]; }",
                 "for (int turn = 0; turn < 40; ++turn) big<<<grid, 256>>>(in, out, turn % 2);"))["sampled_cases"][0];
  double bytes = 0;
  for (const json& line : sampled["counters"]) bytes += line["global_loads"]["bytes"].get<double>();
  EXPECT_NEAR(bytes, 20 * 8.0 * 5003 * 4001, 2000);
}

TEST(FullSize, ListsTheLinesThatNoCaseRan) {
  const json result =
      check_large_copy(when_large(kBig + "if (n == 12345)\nout[0] = 1;\nif (I < n) out[I] = in[I]; }", kRunBig));
  EXPECT_EQ(result["lines_not_checked"], json::array({7}));
}

TEST(FullSize, NeverTakesPointsForKernelsThatItCannotCount) {
  const std::string strided_when_small = R"(
__global__ void strided(const double* in, double* out, int rows, int cols) {
  if (threadIdx.x < rows) out[threadIdx.x * cols + blockIdx.x] = in[threadIdx.x * cols + blockIdx.x];
}
__global__ void one_block(const double* in, double* out, int n) {
  for (int i = threadIdx.x; i < n; i += 32) out[i] = in[i];
}
void copy_matrix(const double* in, double* out, int rows, int cols) {
  rows <= 64 ? strided<<<cols, 64>>>(in, out, rows, cols) : one_block<<<1, 32>>>(in, out, rows * cols);
})";
  const json result = check_large_copy(strided_when_small, "20011x20011");
  EXPECT_EQ(result["verdict"], "unjudged");
  EXPECT_EQ(result["findings"][0]["kind"], "unsupported");
  EXPECT_EQ(check_large_copy(strided_when_small, "20011x20011, 401x301")["score"], 100);
}

}  // namespace
}  // namespace gridmark::testing
