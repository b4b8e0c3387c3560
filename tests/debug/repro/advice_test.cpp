// What a folder's README says of the findings that compute-sanitizer or a trace cannot see as they see others.
#include "debug/repro_test.h"

namespace gridmark::testing {
namespace {

class Advice : public ReproTest {
 protected:
  /// The README for a right solution with these kernels and statements added.
  std::string readme_with(const std::string& head, const std::string& statements) {
    const fs::path file = write("indexing.cu", indexing_solution(head, statements));
    const Ran ran = repro_result(checked(file, "{group: all, sizes: [3x5]}"), file);
    EXPECT_THAT(ran.output, HasSubstr("came back"));
    return readme();
  }
};

TEST_F(Advice, OffersNoTraceOfARaceInHostCode) {
  EXPECT_THAT(readme_with("", "cudaMemset(out, 0, 8); cudaMemcpy(out, (char*)out + 1, 4, cudaMemcpyDeviceToDevice);"),
              AllOf(HasSubstr("This race is in the host code, on line 7"), Not(HasSubstr("    gridmark trace"))));
  EXPECT_THAT(gridmark({"trace", bug_}).output, HasSubstr("the first finding is in the host code"));
}

TEST_F(Advice, TracesBothLaunchesOfARaceBetweenStreams) {
  EXPECT_THAT(
      readme_with("__global__ void mark(double* out) { *out = 9; }",
                  "cudaStream_t s; cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking); mark<<<1, 1, 0, s>>>(out);"),
      AllOf(HasSubstr("a race between streams"), HasSubstr("--element 'out[0][0]'\n")));
}

TEST_F(Advice, FindsTheThreadsOfAtomicsWithTooNarrowAScope) {
  EXPECT_THAT(
      readme_with("__device__ int total; __global__ void add() { atomicAdd_block(&total, 1); }", "add<<<2, 1>>>();"),
      AllOf(HasSubstr("where: launch 1, block 1, thread 0, at total"), HasSubstr("cannot see this race")));
}

TEST_F(Advice, TracesInReverseARaceThatOnlyThatOrderHas) {
  EXPECT_THAT(readme_with("__device__ int lock, sum; __global__ void add() { while (atomicCAS(&lock, 0, 1)) {}\n"
                          "if (blockIdx.x != 0) __threadfence(); sum += 1; __threadfence(); atomicExch(&lock, 0); }",
                          "add<<<2, 1>>>();"),
              HasSubstr("--thread 0 --reverse\n"));
  EXPECT_THAT(gridmark({"trace", bug_}).output, HasSubstr("error[race]"));
  EXPECT_THAT(gridmark({"trace", bug_, "--thread", "0", "--reverse"}).output, HasSubstr("error[race]"));
  EXPECT_THAT(gridmark({"trace", bug_, "--thread", "0"}).output, HasSubstr("no findings"));
}

TEST_F(Advice, FindsALoadThroughTheReadOnlyCache) {
  EXPECT_THAT(readme_with("__global__ void again(double* out) { *out = 1; __syncthreads(); *out = __ldg(out) + 1; }",
                          "again<<<1, 1>>>(out);"),
              AllOf(HasSubstr("read-only cache may be stale"), HasSubstr("--element 'out[0][0]'")));
}

TEST_F(Advice, SaysThatTheSanitizerCannotSeeAnIndexLeaveItsRow) {
  EXPECT_THAT(readme_with("__global__ void spill() { __shared__ int tile[4][2]; tile[0][threadIdx.x] = 1; }",
                          "spill<<<1, 3>>>();"),
              AllOf(HasSubstr("The address stays inside the array"), HasSubstr("--thread 2\n")));
}

TEST_F(Advice, FindsALaneOutsideItsOwnMask) {
  EXPECT_THAT(readme_with("__global__ void meet() { __syncwarp(3); }", "meet<<<1, 3>>>();"),
              AllOf(HasSubstr("may not see a wrong mask"), HasSubstr("--thread 2\n")));
}

}  // namespace
}  // namespace gridmark::testing
