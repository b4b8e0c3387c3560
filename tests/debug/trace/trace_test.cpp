#include "debug/repro_test.h"
#include "debug/trace/listing.h"
#include "support/text.h"

namespace gridmark::testing {
namespace {

using ::testing::ContainsRegex;

Ran trace(const fs::path& target, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"trace", target});
  return gridmark(arguments);
}

/// Whether the parts come in this order.
::testing::AssertionResult has_in_order(const std::string& text, const std::vector<std::string>& parts) {
  std::size_t at = 0;
  for (const std::string& part : parts) {
    at = text.find(part, at);
    if (at == std::string::npos) return ::testing::AssertionFailure() << "`" << part << "` is missing from\n" << text;
    at += part.size();
  }
  return ::testing::AssertionSuccess();
}

/// The rest of the line after the first `start`.
std::string after(const std::string& text, const std::string& start) {
  const std::size_t at = text.find(start);
  if (at == std::string::npos) throw std::runtime_error("`" + start + "` is missing from\n" + text);
  return text.substr(at + start.size(), text.find('\n', at) - at - start.size());
}

using Trace = ReproTest;

TEST_F(Trace, FollowsAThreadLineByLine) {
  const Ran ran = trace(example("student-01"), {"--size", "33x17x5", "--thread", "0,0", "--block", "1,2"});
  EXPECT_EQ(ran.code, 0);
  EXPECT_TRUE(has_in_order(ran.output,
                           {"launch 1: product<<<(2, 3), (16, 16)>>>, thread (0, 0) of block (1, 2)",
                            " 9 |     left[y][x] =", "reads a[32][0] = ", "writes left[0][0] = ", "reads b[0][16]",
                            "11 |     __syncthreads();", "one of 256 threads", "14 more turns like that, on line 12",
                            "reads left[0][15] = 0\n", "13 |", "writes c[32][16] = ", "no findings"}));
  EXPECT_EQ(after(ran.output, "reads a[32][0] = "), after(ran.output, "writes left[0][0] = "));

  const Ran element = trace(example("student-01"), {"--size", "33x17x5", "--element", "c[560]"});
  EXPECT_EQ(after(element.output, "line 15   thread (0, 0) of block (1, 2) writes "),
            after(ran.output, "writes c[32][16] = "));
  EXPECT_EQ(after(element.output, "it ends as "), after(ran.output, "writes c[32][16] = "));
}

TEST_F(Trace, ShowsVariablesInTheirOwnTypesAndReachesTheSubmissionsBuffers) {
  const fs::path file = write("indexing.cu", R"(enum Side { left = -1, right = 1 };
__device__ void count_up(int& count) { ++count; }
__global__ void go(const double* in, char* bytes, size_t pitch, int* big, int cols) {
  const int r = blockIdx.x, c = threadIdx.x;
  int copy = c;
  unsigned char wrapped = copy + 255;
  Side side = c > 0 ? left : right;
  int count = 0, late;
  float2 pair{0.5f, 0};
  for (int i = 0; i < 2; ++i) {
    count_up(count);
    pair.y += in[i];
  }
  if (c == 1) late = 7;
  int best = 0, spare = 9;
  best = copy > best ? copy : best;
  best = r > 5 ? spare : best + 2;
  double* row = (double*)(bytes + r * pitch);
  row[c] = in[r * cols + c];
  if (r == 2 && c == 1) big[c] = 2000000000 + wrapped + side + late + count + (int)pair.y + best - 3;
}
void copy_matrix(const double* in, double* out, int rows, int cols) {
  double* padded;
  int* big;
  size_t pitch;
  cudaMallocPitch(&padded, &pitch, cols * 8, rows);
  cudaMalloc(&big, cols * 4);
  cudaMemset(big, 1, cols * 4);
  go<<<rows, cols>>>(in, (char*)padded, pitch, big, cols);
  cudaMemcpy2D(out, cols * 8, padded, pitch, cols * 8, rows, cudaMemcpyDeviceToDevice);
}
)");
  const auto traced = [&](std::vector<std::string> query) {
    query.insert(query.end(), {"--size", "3x4", "--readable"});
    return trace(file, query).output;
  };
  EXPECT_TRUE(
      has_in_order(traced({"--thread", "1", "--block", "2"}),
                   {"const double* in = &in[0][0], char* bytes = padded", "const int r = 2, const int c = 1\n",
                    "int copy = 1\n", "unsigned char wrapped = 0\n", "Side side = left\n", "int count = 0\n",
                    "pair.x = 0.5, pair.y = 0\n", "count = 1\n", "pair.y = 100\n", "i = 1\n", "count = 2\n",
                    "pair.y = 201\n", "late = 7\n", "int spare = 9\n", "=       best = 1\n", "=       best = 3\n",
                    "double* row = &padded[2][0]\n", "writes padded[2][1] = 121\n", "writes big[1] = 2000000209\n"}));
  EXPECT_THAT(traced({"--thread", "2"}), Not(HasSubstr("=       int late")));
  EXPECT_TRUE(
      has_in_order(traced({"--element", "padded[2][1]"}), {"thread 1 of block 2 writes 121\n", "a copy reads 121\n"}));
  EXPECT_TRUE(has_in_order(traced({"--element", "big[1]"}), {"a cudaMemset writes 16843009\n", "writes 2000000209\n"}));
  EXPECT_THAT(traced({"--element", "paded[0]"}), HasSubstr("did you mean `padded`"));
  EXPECT_TRUE(has_in_order(traced({"--element", "out[1][3]"}), {"the right result is 113", "  in[1][3] = 113\n"}));
}

TEST_F(Trace, ShowsARaceAsAWriteWithNoBarrierBeforeIt) {
  const auto history = [](const char* student) {
    return trace(example(student), {"--size", "1x17x17", "--element", "right[0][0]", "--block", "1"}).output;
  };
  EXPECT_THAT(history("student-03"),
              ContainsRegex("line 12 [^\n]* reads [^\n]*\n  line 10 [^\n]*of block 1 writes [^\n]*\n  line 12 "));
  EXPECT_TRUE(has_in_order(history("student-01"), {"line 10 ", "-- barrier on line 11 --", "so do 15 more threads",
                                                   "-- barrier on line 13 --", "line 10 "}));
  EXPECT_THAT(history("student-01"), Not(HasSubstr("of block 0")));
}

TEST_F(Trace, NamesEachLanesOwnStrayAccess) {
  const Ran ran = trace(submission("matmul-assumes-whole-tiles"), {"--size", "1x1x16", "--thread", "3,1"});
  EXPECT_TRUE(has_in_order(
      ran.output, {"FAULT: reads a[1][3], outside a (1 row of 16 elements)", "= NaN", "error[out-of-bounds]"}));
}

TEST_F(Trace, FollowsLaunchesAndCopies) {
  const fs::path file = submission("heat-global-one-step-short");
  const std::vector<std::string> size{"--size", "3x4", "--steps", "9"};
  const auto with = [&](std::vector<std::string> more) {
    more.insert(more.end(), size.begin(), size.end());
    return trace(file, more);
  };
  EXPECT_TRUE(has_in_order(with({"--element", "u[2][1]"}).output, {"it arrives as ", "a copy reads", "launch 1:",
                                                                   "thread (1, 2) of block 0 writes", "launch 8:"}));
  EXPECT_TRUE(has_in_order(with({"--thread", "1,1"}).output, {"launch 4:", "is in 4 more, up to launch 8"}));
  EXPECT_THAT(with({"--thread", "1,1", "--launch", "7"}).output,
              AllOf(HasSubstr("launch 7:"), Not(HasSubstr("launch 1:"))));

  for (const auto& [arguments, cause] : std::vector<std::pair<std::vector<std::string>, std::string>>{
           {{"--launch", "9"}, "the last is 8"},
           {{"--thread", "16"}, "no thread 16 of block 0"},
           {{"--thread", "1,x"}, "whole numbers"},
           {{"--element", "u[1][3]"}, "not an element of u (4 rows of 3 elements)"},
           {{"--element", "u[-1]"}, "indices from 0"},
           {{"--element", "scrach[1]"}, "did you mean `scratch`"},
           {{"--element", "u[1]", "--block", "5"}, "no block 5"}}) {
    const Ran ran = with(arguments);
    EXPECT_EQ(ran.code, 2);
    EXPECT_THAT(ran.output, HasSubstr(cause));
  }
  EXPECT_THAT(trace(file, {}).output, HasSubstr("add --size"));
}

TEST_F(Trace, OfAFolderKeepsItsSeedAndSettings) {
  const fs::path file = submission("heat-global-one-step-short");
  const Ran ran =
      repro_result(checked(file, "{group: all, sizes: [3x3], with: {steps: 9, r: 0.01}}", "seed: 5\n"), file);
  ASSERT_THAT(ran.output, HasSubstr("--element 'u[1][1]'"));
  const std::string folder = trace(bug_, {"--element", "u[1][1]"}).output;
  const std::string same_seed =
      trace(file, {"--element", "u[1][1]", "--size", "3x3", "--steps", "9", "--rubric", rubric_}).output;
  const std::string other_seed = trace(file, {"--element", "u[1][1]", "--size", "3x3", "--steps", "9"}).output;
  EXPECT_EQ(after(folder, "it arrives as "), after(same_seed, "it arrives as "));
  EXPECT_NE(after(folder, "it arrives as "), after(other_seed, "it arrives as "));
  EXPECT_NE(after(folder, "the right result is "), after(same_seed, "the right result is ")) << "r is the case's own";
}

TEST(Listing, NeverFoldsAFaultyTurnAway) {
  std::vector<Step> steps;
  for (int turn = 0; turn < 100; ++turn)
    steps.insert(steps.end(), {{1}, {2, {"turn " + std::to_string(turn) + "."}, turn == 40}});
  const std::string text = list_steps(steps, {.text = "for (;;)\r\n  body;\r\n"});
  EXPECT_TRUE(has_in_order(text, {"1 | for (;;)\n", "turn 0.", "38 more turns", "turn 39.", "turn 40.", "turn 99."}));
  EXPECT_LT(split(text, '\n').size(), 25);
}

}  // namespace
}  // namespace gridmark::testing
