#include "lab/readable_inputs.h"

#include <gmock/gmock.h>

#include "common/shipped_lab.h"

namespace gridmark::testing {
namespace {

std::vector<double> starting_doubles(const Problem& problem, std::size_t argument) {
  return problem.inputs(5).arrays[argument].whole().doubles();
}

TEST(ReadableInputs, LeaveASparseMatrixItsStructure) {
  const Shipped spmv("spmv");
  const Problem usual = spmv.at("4x3x9"), readable = spmv.at("4x3x9", 0, InputStyle::positions);
  for (const std::size_t generated : {0, 1})
    EXPECT_EQ(starting_doubles(readable, generated), starting_doubles(usual, generated));
  EXPECT_THAT(starting_doubles(readable, 3), ::testing::ElementsAre(20, 21, 22));
}

TEST(ReadableInputs, AreDigitsWhereAStencilWouldLeavePositionsAsTheyAre) {
  const Shipped heat("heat-global");
  EXPECT_EQ(readable_style(heat.lab, heat.oracle, single_case(heat.lab, heat.rubric, "5x4", 1, {}), 5),
            InputStyle::digits);
}

TEST(ReadableInputs, StayWithinATypeAndARange) {
  const Lab lab = load_lab(source_folder() / "labs/matmul-tensor");
  std::vector<Argument> arguments = lab.functions[0].arguments;
  const auto styled = [&](const Values& values) {
    return with_input_style(arguments, values, InputStyle::positions)[0].filling;
  };
  EXPECT_THAT(styled({0, 0, 0, 2, 1, 2}).read_file()->doubles(), ::testing::ElementsAre(100, 101, 110, 111));
  // A half cannot hold 11111.
  EXPECT_THAT(styled({0, 0, 0, 12, 1, 12}).read_file()->doubles(),
              ::testing::Each(::testing::AllOf(::testing::Ge(1), ::testing::Le(9))));
  arguments[0].filling.distribution = Distribution::uniform;
  arguments[0].filling.range = {0, 1};
  EXPECT_EQ(styled({0, 0, 0, 2, 1, 2}).origin, Filling::Origin::random);
}

}  // namespace
}  // namespace gridmark::testing
