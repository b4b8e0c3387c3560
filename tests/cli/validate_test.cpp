#include <algorithm>

#include "common/program.h"

namespace gridmark::testing {
namespace {

class ShippedLab : public ::testing::TestWithParam<std::string> {};

TEST_P(ShippedLab, TellsItsOwnSolutionsApart) {
  const Ran ran = gridmark({"validate", GetParam(), "--backend", "sim"});
  EXPECT_EQ(ran.code, 0) << ran.output;
  for (const char* claim : {"the reference earns full marks", "the stub builds, fails and scores 0",
                            "the baseline is right", "the tuned solution earns full marks"}) {
    EXPECT_THAT(ran.output, HasSubstr(std::string("ok      ") + claim));
  }
}

INSTANTIATE_TEST_SUITE_P(Labs, ShippedLab,
                         ::testing::Values("indexing", "heat-global", "heat-texture", "laplacian", "matmul", "wave",
                                           "transpose", "transpose-inplace"),
                         [](const auto& info) {
                           std::string name = info.param;
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

TEST(Validate, FailsARubricThatTheReferenceCannotMeet) {
  const TempFolder folder;
  const fs::path rubric = short_rubric(folder.path(),
                                       "  - {id: magic, kind: technique, points: 5, cases: all, require: {measure: "
                                       "loads_per_point, full: 0.1, zero: 0.5}}\n");
  const Ran ran = gridmark({"validate", "--rubric", rubric, "--backend", "sim"});
  EXPECT_EQ(ran.code, 1);
  EXPECT_THAT(ran.output, HasSubstr("FAILED  the reference earns full marks, with no finding (magic: 1 global loads"));
}

}  // namespace
}  // namespace gridmark::testing
