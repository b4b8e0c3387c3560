#include "debug/trace/terms.h"

#include <gmock/gmock.h>

#include "common/shipped_lab.h"
#include "debug/trace/terms_text.h"

namespace gridmark::testing {
namespace {

std::string terms_at(const Problem& problem, const std::string& array, std::uint64_t index) {
  const Inputs inputs = problem.inputs(3);
  return terms_text(problem,
                    find_terms(problem, inputs, {problem.function.find_argument(array).value(), index}).value());
}

TEST(Terms, OfAProductArePairsOfInputs) {
  const Shipped matmul("matmul");
  EXPECT_EQ(terms_at(matmul.at("2x4x2", 0, InputStyle::positions), "c", 6),
            R"(by the lab's oracle, that is the sum of 2 terms:
  a[1][0] * b[0][2] = 110 * 202 = 22220
  a[1][1] * b[1][2] = 111 * 212 = 23532
)");
  // Digits repeat, so a weight's value alone does not tell which input it is.
  const Problem problem = matmul.at("2x3x30", 0, InputStyle::digits);
  const Inputs inputs = problem.inputs(3);
  const Terms terms = find_terms(problem, inputs, {2, 4}).value();
  ASSERT_EQ(terms.sum.size(), 30);
  for (std::uint64_t k = 0; k < 30; ++k) {
    EXPECT_EQ(terms.sum[k].input.element.index, 30 + k);
    EXPECT_EQ(terms.sum[k].factor.value().element.index, 3 * k + 1);
  }
}

TEST(Terms, OfAStencilHaveItsWeights) {
  const Shipped heat("heat-global");
  const Problem problem = heat.at("9x9", 2);
  const Inputs inputs = problem.inputs(3);
  const Terms terms = find_terms(problem, inputs, {0, 40}).value();
  ASSERT_EQ(terms.sum.size(), 13);
  EXPECT_EQ(terms.sum[0].input.element.index, 22);
  EXPECT_NEAR(terms.sum[0].weight, 0.19 * 0.19, 1e-7);
  EXPECT_NEAR(terms.sum[6].weight, 0.24 * 0.24 + 4 * 0.19 * 0.19, 1e-7);
  EXPECT_EQ(terms.rest, 0);
}

TEST(Terms, OfABinAreAllTheElementsThatItCounts) {
  const Shipped histogram("histogram");
  const Problem problem = histogram.at("700");
  const Inputs inputs = problem.inputs(3);
  for (const std::uint64_t bin : {0, 7, 255}) {
    const Terms terms = find_terms(problem, inputs, {1, bin}).value();
    EXPECT_THAT(terms.sum, ::testing::IsEmpty());
    EXPECT_EQ(terms.others.size(), terms.value) << bin;
    for (const InputValue& input : terms.others) EXPECT_EQ(input.value, bin);
  }
}

TEST(Terms, NeedOnlySolveAndLeaveGeneratedIndexesAlone) {
  const TempFolder course;
  write_file(course.path() / "labs/mix/lab.yaml", R"(version: 1
title: Mix
function: mix
arguments:
  - {name: from, type: int, role: input, shape: [n], values: generated}
  - {name: x, type: float, role: input, shape: [n]}
  - {name: y, type: float, role: input, shape: [n]}
  - {name: out, type: float, role: output, shape: [n]}
  - {name: n, type: int}
size: [n]
)");
  write_file(course.path() / "labs/mix/oracle.cpp", R"(#include "oracle.h"
using namespace gridmark::oracle;
void generate(const Problem& p, Random&) { for (long i = 0, n = p.integer("n"); i < n; ++i) p.array<int>("from")[i] = n - 1 - i; }
void solve(const Problem& p) {
  for (long i = 0; i < p.integer("n"); ++i) p["out"].data[i] = 3 * p["x"].data[p.array<int>("from")[i]] + p["y"].data[i] * p["y"].data[i];
}
const Oracle gridmark_oracle{.version = 2, .solve = solve, .generate = generate};
)");
  write_file(course.path() / "rubrics/mix.yaml",
             "version: 1\nlab: mix\ncases: [{group: all, sizes: [5]}]\ncriteria: [{id: results, kind: correctness, "
             "points: 1}]\n");
  const Shipped mix("mix", course.path());
  EXPECT_EQ(terms_at(mix.at("5", 0, InputStyle::positions), "out", 1),
            R"(by the lab's oracle, that is the sum of 1 term and a rest:
  3 * x[3] = 3 * 13 = 39
  the rest is 441
it also changes with these:
  y[1] = 21
it may depend on from, which cannot be changed to find out
)");
}

}  // namespace
}  // namespace gridmark::testing
