// Faults that only one build, or one schedule, shows in time.
#include <gmock/gmock.h>

#include "common/program.h"

namespace gridmark::testing {
namespace {

/// A matmul with one thread to a block. `last_block` is what the block of the last element does besides.
json check_matmul(const std::string& last_block) {
  const TempFolder folder;
  write_file(folder.path() / "rubric.yaml", R"(version: 1
lab: matmul
limits: {million_instructions: 2}
cases: [{group: all, sizes: [64x64x64]}]
criteria: [{id: safe, kind: safety, points: 10}]
)");
  write_file(folder.path() / "matmul.cu", R"(
__global__ void product(const float* a, const float* b, float* c, int m, int n, int k) {
  int row = blockIdx.y, col = blockIdx.x;
  float sum = 0;
  for (int i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + col];
  if (row == m - 1 && col == n - 1) { )" + last_block +
                                              R"( }
  c[row * n + col] = sum;
}
void matmul(const float* a, const float* b, float* c, int m, int n, int k) { product<<<dim3(n, m), 1>>>(a, b, c, m, n, k); }
)");
  return check(folder.path() / "matmul.cu", {"--rubric", folder.path() / "rubric.yaml"}).result();
}

TEST(LateFault, IsNotForgottenWhenTheDebugRunIsSlow) {
  EXPECT_EQ(check_matmul("")["verdict"], "pass");
  for (const char* fault : {"c[m * n] = sum;", "if (a[m * k] == 7) sum = 0;"}) {
    const json result = check_matmul(fault);
    EXPECT_EQ(result["verdict"], "fail") << fault;
    EXPECT_EQ(result["findings"][0]["kind"], "out-of-bounds") << fault;
    EXPECT_EQ(result["findings"][0]["line"], 6) << fault;
  }
}

TEST(EndlessLoop, IsProvedWhereTheOptimiserMakesItOnlyLong) {
  const auto check_stride = [](const std::string& stride) {
    const TempFolder folder;
    write_file(
        folder.path() / "indexing.cu",
        indexing_solution("__global__ void spin(double* out, int step) {\n"
                          "double sum = 0; for (int i = 0; i < 2000000; i += step) sum += 1; *out = sum; }",
                          "double* spare; cudaMalloc(&spare, 8); if (rows == 3 && cols == 5) spin<<<1, 1>>>(spare, " +
                              stride + "); cudaFree(spare);"));
    return check(folder.path() / "indexing.cu").result();
  };
  EXPECT_EQ(check_stride("1")["findings"], json::array());
  const json finding = check_stride("0")["findings"][0];
  EXPECT_THAT(finding["message"], ::testing::HasSubstr("never ends"));
  EXPECT_EQ(finding["line"], 2);
}

/// Two warps take a lock. Each has the fence after locking, and the one before unlocking, where the condition holds.
json findings_of_lock(const std::string& shape, const std::string& acquires, const std::string& releases) {
  const TempFolder folder;
  const std::string kernel = R"(__device__ int lock, sum;
__global__ void add() {
  const int warp = blockIdx.x + threadIdx.x / 32;
  if (threadIdx.x % 32 != 0) return;
  while (atomicCAS(&lock, 0, 1) != 0) {}
  if ()" + acquires + R"() __threadfence();
  sum += 1;
  if ()" + releases + R"() __threadfence();
  atomicExch(&lock, 0);
})";
  write_file(folder.path() / "indexing.cu", indexing_solution(kernel, "add<<<" + shape + ">>>();"));
  return check(folder.path() / "indexing.cu", {"--rubric", short_rubric(folder.path())}).result()["findings"];
}

TEST(Lock, NeedsTheFencesOfItsFirstAndLastHolders) {
  for (const char* shape : {"2, 1", "1, 64"}) {
    EXPECT_EQ(findings_of_lock(shape, "true", "true"), json::array()) << shape;
    for (const json& findings :
         {findings_of_lock(shape, "warp != 0", "true"), findings_of_lock(shape, "true", "warp != 1")}) {
      ASSERT_EQ(findings.size(), 1) << shape;
      EXPECT_EQ(findings[0]["kind"], "race");
      EXPECT_EQ(findings[0]["line"], 7);
    }
  }
}

TEST(Lock, IsRightIfItsHoldersWaitForTheirTurns) {
  const TempFolder folder;
  write_file(folder.path() / "indexing.cu", indexing_solution(R"(__device__ int turn, sum;
__global__ void add() {
  while (atomicAdd(&turn, 0) != blockIdx.x) {}
  if (blockIdx.x != 0) __threadfence();
  sum += 1;
  if (blockIdx.x != gridDim.x - 1) __threadfence();
  atomicAdd(&turn, 1);
})",
                                                              "add<<<3, 1>>>();"));
  const json result = check(folder.path() / "indexing.cu", {"--rubric", short_rubric(folder.path())}).result();
  EXPECT_EQ(result["verdict"], "pass");
  EXPECT_EQ(result["findings"], json::array());
}

}  // namespace
}  // namespace gridmark::testing
