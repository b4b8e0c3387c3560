#include "report/benchmark.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "common/places.h"
#include "lab/case_values.h"

namespace gridmark::testing {
namespace {

constexpr Peaks kPeaks{2000, 40000, 20000};

std::vector<TimedRun> rows_of(const std::string& lab, const Values& values, const std::string& resized_to = {}) {
  const Timing timing{TimingStatus::measured, "", {0.1, 0, 5}, {0.2, 0, 5}, {0.4, 0, 5}};
  const Workload workload = workload_of(load_lab(source_folder() / "labs" / lab), {.values = values}, resized_to);
  return bench_rows(lab, {.name = "case", .timing = timing, .resized_to = resized_to, .workload = workload}, true);
}

double percent_of_limit(const TimedRun& run) { return run.workload.percent_of_limit(kPeaks, run.time.median_ms); }

class ChosenSize : public ::testing::Test {
 protected:
  void choose(const std::string& size, int steps) { time_only(single_case(lab_, rubric_, size, steps, {}), rubric_); }

  std::vector<std::string> names_of_cases(bool Case::*flag, bool value) const {
    std::vector<std::string> names;
    for (const Case& c : rubric_.cases) {
      if (c.*flag == value) names.push_back(c.name);
    }
    return names;
  }

  const Lab lab_ = load_lab(source_folder() / "labs/wave");
  Rubric rubric_ = load_rubric(source_folder() / "rubrics/wave.yaml", lab_);
};

TEST_F(ChosenSize, IsTheOnlyCaseTimedAndKeepsTheSmallCases) {
  rubric_.cases.front().timed = true;
  const std::vector<std::string> small = names_of_cases(&Case::large, false);
  choose("500", 99999);
  EXPECT_THAT(names_of_cases(&Case::timed, true), ::testing::ElementsAre("500,steps=99999"));
  EXPECT_THAT(names_of_cases(&Case::large, true), ::testing::ElementsAre("500,steps=99999"));
  EXPECT_EQ(names_of_cases(&Case::large, false), small);
  EXPECT_TRUE(rubric_.criteria.empty());
}

TEST_F(ChosenSize, ReplacesASmallCaseOfTheSameName) {
  ASSERT_EQ(std::ranges::count(rubric_.cases, "8209,steps=8", &Case::name), 1);
  choose("8209", 8);
  EXPECT_EQ(std::ranges::count(rubric_.cases, "8209,steps=8", &Case::name), 1);
  EXPECT_EQ(rubric_.cases.back().name, "8209,steps=8");
  EXPECT_TRUE(rubric_.cases.back().large);
}

TEST(Benchmark, HoldsATransposeToTheCopyRate) {
  const std::vector<TimedRun> rows = rows_of("transpose", {0, 0, 9000, 9000}, "5000x4000");
  ASSERT_EQ(rows.size(), 3);
  EXPECT_EQ(rows[2].solution, "tuned");
  EXPECT_DOUBLE_EQ(rows[2].workload.gb_s(rows[2].time.median_ms), 1600);
  EXPECT_DOUBLE_EQ(percent_of_limit(rows[2]), 80);
  EXPECT_DOUBLE_EQ(percent_of_limit(rows[0]), 20);
}

TEST(Benchmark, HoldsAProductToTheArithmeticRate) {
  const Benchmark benchmark{{"a <card>"}, "13.0", kPeaks, rows_of("matmul", {0, 0, 0, 1000, 1000, 1000})};
  EXPECT_DOUBLE_EQ(percent_of_limit(benchmark.rows[2]), 50);
  EXPECT_THAT(bench_table(benchmark), ::testing::ContainsRegex("tuned +0.100 +0.0% +20000 GFLOP/s +50.0%"));
  EXPECT_THAT(bench_json(benchmark), ::testing::HasSubstr("\"limit\": \"compute\""));
  const std::string roofline = roofline_svg(benchmark.card.name, kPeaks, benchmark.rows);
  EXPECT_THAT(roofline, ::testing::HasSubstr("a &lt;card&gt;"));
  EXPECT_THAT(roofline, ::testing::Not(::testing::ContainsRegex("nan|inf")));
}

}  // namespace
}  // namespace gridmark::testing
