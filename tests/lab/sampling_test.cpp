#include "lab/sampling.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "common/places.h"
#include "common/shipped_lab.h"
#include "lab/case_values.h"
#include "lab/comparison.h"
#include "support/errors.h"

namespace gridmark::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::IsSupersetOf;

constexpr std::uint64_t kSeed = 7;

/// Judges an array that is on the host.
std::optional<Finding> judged(const Problem& problem, std::size_t argument, const std::vector<double>& values) {
  const std::vector<std::byte> bytes = Array::of(problem.arguments[argument].type, values).bytes;
  const auto read = [&](std::uint64_t index, std::span<std::byte> element) {
    std::memcpy(element.data(), &bytes.at(index * element.size()), element.size());
  };
  return judge_samples(problem, argument,
                       sample_places(extents_of(problem.arguments[argument], problem.values), 256, kSeed), read, {},
                       problem.inputs(kSeed));
}

class SampledOracle : public ::testing::TestWithParam<const char*> {};

TEST_P(SampledOracle, AgreesWithTheWholeSolutionAndCanJudgeTheLargeCases) {
  const Shipped shipped(GetParam());
  const Lab& lab = shipped.lab;
  for (const Case& c : shipped.rubric.cases) {
    const Problem problem(lab, shipped.oracle, c, c.values);
    // A sample of a scan or a histogram reads the whole input, so the longest cases need the reference.
    if (c.large && problem.sample_work() < 1e6) {
      EXPECT_GE(sample_count(problem), 400) << c.name;
    }
    if (problem.function.work_items(c.values) > 2000) continue;
    const Expectation expectation(problem, kSeed);
    const Inputs inputs = problem.inputs(kSeed);
    for (std::size_t array = 0; array < problem.arguments.size(); ++array) {
      if (!problem.arguments[array].is_result()) continue;
      const std::vector<double> solved = expectation.expected[array].doubles();
      for (std::size_t i = 0; i < solved.size(); ++i)
        ASSERT_EQ(problem.sample(array, i, inputs), solved[i]) << c.name << " at " << i;
      EXPECT_FALSE(judged(problem, array, solved)) << c.name;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(All, SampledOracle,
                         ::testing::Values("indexing", "heat-global", "heat-texture", "laplacian", "matmul", "wave",
                                           "transpose", "transpose-inplace", "reduction", "scan", "histogram",
                                           "convolution", "spmv", "matmul-tensor"));

TEST(Sampling, ReachesEveryCornerAndTheLastSeamWithFewSamples) {
  const std::vector<std::uint64_t> places = sample_places({1000, 1000}, 400, kSeed);
  EXPECT_THAT(places, IsSupersetOf({0, 999, 999000, 999999, 1001, 1998, 998001, 998998}));
  std::set<std::uint64_t> columns;
  for (const std::uint64_t place : places) columns.insert(place % 1000);
  EXPECT_THAT(columns, IsSupersetOf({991, 992, 993}));
  EXPECT_GT(columns.size(), 150);
  EXPECT_LT(std::ranges::max(places), 1000000);
  EXPECT_THAT(sample_places({1, 1, 1}, 64, kSeed), ::testing::Each(0));
}

TEST(Sampling, NamesAWrongElementAndCountsOnlySamples) {
  const Shipped heat("heat-global");
  const Problem problem = heat.at("301x200", 3);
  const auto [magnitude, starting, expected] = Expectation(problem, kSeed);
  std::vector<double> u = expected[0].doubles();
  u[198 * 301 + 299] = starting[0].doubles()[198 * 301 + 299];
  const Finding finding = judged(problem, 0, u).value_or(Finding{});
  EXPECT_EQ(finding.kind, FindingKind::wrong_result);
  EXPECT_THAT(finding.message, HasSubstr("u[198][299] still has its starting value"));
  EXPECT_THAT(finding.message, ::testing::ContainsRegex("1 of [0-9]{3} samples wrong"));

  u = expected[0].doubles();
  for (double& value : u) value += problem.bounds(0, {.largest = 10}, magnitude).largest;
  EXPECT_THAT(judged(problem, 0, u).value_or(Finding{}).message, HasSubstr("RMS"));
  EXPECT_EQ(sample_count(heat.at("8000x8000", 4000)), 0);
}

TEST(Sampling, HeatAllowsForRoundingThatRepeatsWithAVerySmallRate) {
  const Shipped heat("heat-global");
  constexpr int kSide = 9, kSteps = 2000;
  constexpr float kRate = 1e-7F;
  const Case c = single_case(heat.lab, heat.rubric, "9x9", kSteps, {"r=1e-7"});
  const Problem problem(heat.lab, heat.oracle, c, c.values);
  std::vector<double> u = Expectation(problem, kSeed).starting[0].doubles();
  for (int step = 0; step < kSteps; ++step) {
    const std::vector<float> old(u.begin(), u.end());
    for (int y = 1; y < kSide - 1; ++y) {
      for (int i = y * kSide + 1; i < (y + 1) * kSide - 1; ++i)
        u[i] = (1 - 4 * kRate) * old[i] + kRate * (old[i - 1] + old[i + 1] + old[i - kSide] + old[i + kSide]);
    }
  }
  EXPECT_FALSE(judged(problem, 0, u).has_value());
  EXPECT_TRUE(judged(problem, 0, Expectation(problem, kSeed).starting[0].doubles()).has_value());
}

OracleLibrary empty_oracle(int version) {
  const TempFolder folder;
  write_file(folder.path() / "oracle.cpp", "#include \"oracle.h\"\nconst gridmark::oracle::Oracle gridmark_oracle{" +
                                               std::to_string(version) +
                                               ", [](const gridmark::oracle::Problem&) {}};\n");
  return compiled(folder.path() / "oracle.cpp");
}

TEST(Sampling, AnOracleWithoutSampleTakesNone) {
  const Lab lab = load_lab(source_folder() / "labs/indexing");
  EXPECT_EQ(sample_count({lab, empty_oracle(2), {}, {0, 0, 9, 9}}), 0);
}

TEST(OracleLibrary, RefusesAnyVersionButTwo) {
  for (const int version : {1, 3}) {
    EXPECT_THAT([&] { empty_oracle(version); },
                ::testing::ThrowsMessage<SetupError>(HasSubstr("must define `gridmark_oracle`, version 2")));
  }
}

}  // namespace
}  // namespace gridmark::testing
