#include "judge/diagnose/size_pattern.h"

#include <gtest/gtest.h>

#include <functional>

#include "common/places.h"
#include "lab/rubric.h"

namespace gridmark::testing {
namespace {

/// What is said if those of a shipped rubric's cases fail whose size and steps meet the test.
std::string said(const std::string& id, const std::function<bool(const std::vector<int>&)>& fails) {
  const Lab lab = load_lab(source_folder() / "labs" / id);
  std::vector<Values> failing, passing;
  for (const Case& c : load_rubric(source_folder() / "rubrics" / (id + ".yaml"), lab).cases) {
    std::vector<int> numbers;
    for (const Expression& factor : lab.functions[0].work_factors)
      numbers.push_back(static_cast<int>(factor.at(c.sim_values)));
    if (!c.large && !c.hidden) (fails(numbers) ? failing : passing).push_back(c.sim_values);
  }
  return size_pattern(lab.functions[0], failing, passing).value_or(SizePattern{}).condition;
}

TEST(SizePattern, NamesTheTileAndTheAxes) {
  EXPECT_EQ(said("matmul", [](const auto& n) { return n[0] % 16 != 0 || n[1] % 16 != 0; }),
            "m or n is not a multiple of 16");
  EXPECT_EQ(said("matmul", [](const auto& n) { return n[0] % 32 != 0 || n[1] % 32 != 0; }),
            "m or n is not a multiple of 32");
  EXPECT_EQ(said("matmul", [](const auto& n) { return n[2] % 16 != 0; }), "k is not a multiple of 16");
  EXPECT_EQ(said("wave", [](const auto& n) { return (n[0] - 2) % 128 != 0; }), "n - 2 is not a multiple of 128");
}

TEST(SizePattern, NamesRectanglesStepsAndSeveralBlocks) {
  EXPECT_EQ(said("transpose", [](const auto& n) { return n[0] != n[1]; }), "rows and cols differ");
  EXPECT_EQ(said("heat-global", [](const auto& n) { return n[2] % 2 == 1; }), "steps is odd");
  EXPECT_EQ(said("transpose-inplace", [](const auto& n) { return n[0] > 32; }), "n is more than 32");
}

TEST(SizePattern, SaysNothingWhereThereIsNone) {
  EXPECT_EQ(said("matmul", [](const auto& /*n*/) { return true; }), "");
  EXPECT_EQ(said("matmul", [](const auto& n) { return (n[0] + n[1] + n[2]) % 3 == 0; }), "");
}

}  // namespace
}  // namespace gridmark::testing
