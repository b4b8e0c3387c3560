#include "debug/large_case_test.h"

namespace gridmark::testing {
namespace {

using ::testing::ContainsRegex;

class LargeTrace : public LargeCaseTest {
 protected:
  std::string traced(const std::string& source, std::vector<std::string> more = {}) const {
    more.insert(more.end(), {"--case", "big"});
    const Ran ran = command("trace", source, more);
    EXPECT_EQ(ran.code, 0) << ran.output;
    return ran.output;
  }
};

TEST_F(LargeTrace, FollowsTheFindingsThreadByDefault) {
  EXPECT_THAT(traced(stray_read()),
              AllOf(HasSubstr("as with --thread 63 --block 316406\n"),
                    HasSubstr("FAULT: reads in[9000][0], outside in (9000 rows of 9000 elements)")));
  EXPECT_THAT(traced(wrong_in_last_block()),
              AllOf(HasSubstr("of block 316406\n"), ContainsRegex("writes out\\[8999\\]\\[[0-9]+\\] = 0\n"),
                    HasSubstr("error[wrong-result]")));
  EXPECT_THAT(traced(two_launches(false)),
              AllOf(HasSubstr("launch 2: second"), HasSubstr("thread 64 of block 316406"), HasSubstr("FAULT: ")));
}

TEST_F(LargeTrace, FollowsTheThreadWhoseAssertionFails) {
  const std::string source = indexing_solution(
      "#include <cassert>\n__global__ void vet() {\n  assert(blockIdx.x != 99999 || threadIdx.x != 41);\n}",
      "vet<<<100000, 64>>>();");
  EXPECT_THAT(traced(source), AllOf(HasSubstr("as with --thread 41 --block 99999\n"), HasSubstr("error[crash]"),
                                    Not(HasSubstr("$str"))));
}

TEST_F(LargeTrace, RunsABlockOutsideTheSampleAndShowsNoUnknownValueAsANumber) {
  const std::string text = traced(two_launches(true), {"--thread", "5", "--block", "123456"});
  EXPECT_THAT(text, AllOf(ContainsRegex("launch 2:.*writes out\\[3511\\]\\[5741\\] = -?[0-9]"),
                          Not(HasSubstr("(unknown)")), HasSubstr("no findings")));
  // Here the block does not run in the first launch, so what it reads in the second is unknown.
  EXPECT_THAT(traced(two_launches(true), {"--thread", "5", "--block", "123456", "--launch", "2"}),
              AllOf(ContainsRegex("reads [^\n]* = \\(unknown\\)"), HasSubstr("writes out[3511][5741] = (unknown)")));
}

TEST_F(LargeTrace, FollowsUnknownValuesThroughSharedMemoryAndStopsAtABranchOnOne) {
  const std::string source = indexing_solution(R"(__global__ void fill(double* out) { out[blockIdx.x] = 1; }
__global__ void look(double* out) {
  __shared__ double kept[2];
  const double twice = 2 * out[blockIdx.x], pair[2] = {twice, 7};
  kept[0] = pair[blockIdx.y];
  kept[1] = pair[blockIdx.y + 1];
  if (kept[0] + kept[1] > 9) out[blockIdx.x] = 2;
})",
                                               "fill<<<rows * cols, 1>>>(out); look<<<rows * cols, 1>>>(out);");
  EXPECT_THAT(
      traced(source, {"--block", "7654321", "--launch", "2"}),
      AllOf(HasSubstr("twice = (unknown), pair[0] = (unknown), pair[1] = 7"), HasSubstr("reads kept[0] = (unknown)"),
            HasSubstr("reads kept[1] = 7"), HasSubstr("the sample left this block unfinished")));
}

TEST_F(LargeTrace, ListsAnElementWhereABlockOfTheSampleTouchesIt) {
  EXPECT_THAT(traced(wrong_in_last_block(), {"--element", "out[8999][8999]"}),
              AllOf(HasSubstr("thread 63 of block 316406 writes 0\n"), HasSubstr("and it ends as 0\n")));
  EXPECT_THAT(traced(two_launches(true), {"--element", "out[3511][5741]"}),
              AllOf(HasSubstr("a copy reads it\nno block of the sample writes or reads it; add --block"),
                    HasSubstr("its last value is unknown")));
  EXPECT_THAT(traced(two_launches(true), {"--element", "out[3511][5741]", "--block", "123456"}),
              AllOf(HasSubstr("thread 5 of block 123456 writes "), HasSubstr("and it ends as ")));
}

TEST_F(LargeTrace, FallsBackToASamplePastTheSimulatorsLimit) {
  rubric_ = short_rubric(place("tight"), "limits: {million_instructions: 1}");
  EXPECT_THAT(command("trace", right(), {"--size", "1700x1700", "--block", "11000"}).output,
              AllOf(HasSubstr(" of 11290 blocks"), HasSubstr("writes out[1656][800] = ")));
}

}  // namespace
}  // namespace gridmark::testing
