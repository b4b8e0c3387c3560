#include <algorithm>

#include "common/program.h"

namespace gridmark::testing {
namespace {

class HostArrays : public ::testing::Test {
 protected:
  json copy(const std::string& mode, int floats) const {
    return gridmark({"sanitize", program_, "--json", "-", "--", mode, std::to_string(floats)}).result();
  }
  /// `word` is the comment on the line of the copy.
  void expect_overrun(const json& result, const std::string& word, const std::string& message) const {
    EXPECT_EQ(result["verdict"], "fail");
    ASSERT_EQ(result["findings"].size(), 1) << result;
    const json& finding = result["findings"][0];
    const std::string text = read_file(program_);
    EXPECT_EQ(finding["kind"], "out-of-bounds");
    EXPECT_EQ(finding["line"], 1 + std::ranges::count(text.substr(0, text.find("// " + word + "\n")), '\n'));
    EXPECT_THAT(finding["message"].get<std::string>(), HasSubstr(message));
  }

  fs::path program_ = source_folder() / "tests/cli/whole_program/host_arrays.cu";
};

TEST_F(HostArrays, PassesCopiesThatFillAWholeVariable) {
  const json result = copy("all", 256);
  EXPECT_EQ(result["verdict"], "pass");
  EXPECT_EQ(result["findings"], json::array());
}

TEST_F(HostArrays, FindsACopyPastAStaticVariable) {
  expect_overrun(copy("global", 257), "download", "at most 1024");
  expect_overrun(copy("middle", 258), "download", "at most 512");
  expect_overrun(copy("rows", 257), "rows", "cudaMemcpy2D writes 1088 bytes");
}

TEST_F(HostArrays, FindsACopyFromTheMiddleOfABlockPastItsEnd) {
  expect_overrun(copy("heap", 260), "download", "cudaMemcpy writes 1040 bytes");
}

TEST_F(HostArrays, FindsACopyPastAFrameOfTheStack) {
  expect_overrun(copy("local", 288), "download", "cudaMemcpy writes 1152 bytes");
  expect_overrun(copy("thread", 288), "download", "cudaMemcpy writes 1152 bytes");
  expect_overrun(copy("symbol", 1024), "symbol", "cudaMemcpyToSymbol reads 4096 bytes");
}

}  // namespace
}  // namespace gridmark::testing
