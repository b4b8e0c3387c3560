// What `gridmark bench` says about its options. It checks them before it looks for a GPU.
#include "common/program.h"

namespace gridmark::testing {
namespace {

TEST(Bench, ChecksTheSizeBeforeItNeedsAGpu) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> commands{
      {{"bench", "--size", "64x64"}, "--size requires LAB"},
      {{"bench", "wave", "--steps", "2"}, "--steps requires --size"},
      {{"bench", "matmul", "--size", "64x64"}, "write m x n x k"},
      {{"bench", "matmul", "--size", "64x64x64", "--steps", "2"}, "takes no steps"},
      {{"bench", "transpose", "--size", "40000x40000"}, "the rubric allows 4096 MB"},
      {{"bench", "matmul", "--size", "4096x4096x4096"}, "needs a GPU"},
      {{"bench", "transpose", "--size", "4099x16381"}, "needs a GPU"},
      {{"bench", "wave", "--size", "500", "--steps", "99999"}, "needs a GPU"}};
  for (const auto& [arguments, cause] : commands) {
    const Ran ran = gridmark(arguments, {"CUDA_VISIBLE_DEVICES="});
    EXPECT_EQ(ran.code, 2) << ran.output;
    EXPECT_THAT(ran.output, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace gridmark::testing
