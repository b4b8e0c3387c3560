#include "common/program.h"

namespace gridmark::testing {
namespace {

/// A product of half-precision operands, with no bound to speak of on any one element.
Ran check_with_rms(const std::string& rms) {
  const TempFolder folder;
  write_file(folder.path() / "loose.yaml", "version: 1\nlab: matmul\ntolerance: {largest: 1000000, rms: " + rms + R"(}
cases: [{group: all, sizes: [9x9x9]}]
criteria: [{id: results, kind: correctness, points: 10}]
)");
  return check(submission("matmul-half-precision"), {"--rubric", folder.path() / "loose.yaml"});
}

TEST(Tolerances, FailSmallErrorsThatAreEverywhere) {
  EXPECT_EQ(check_with_rms("1000000").code, 0);
  const Ran ran = check_with_rms("4");
  EXPECT_EQ(ran.code, 1);
  EXPECT_THAT(ran.output, HasSubstr("is close, but its RMS error"));
}

}  // namespace
}  // namespace gridmark::testing
