#include <gmock/gmock.h>

#include "common/places.h"
#include "report/benchmark.h"

namespace gridmark::testing {
namespace {

constexpr Peaks kPeaks{2000, 40000, 20000};

std::vector<TimedRun> rows_of(const std::string& lab, const Values& values, const std::string& resized_to = {}) {
  const Timing timing{TimingStatus::measured, "", {0.1, 0, 5}, {0.2, 0, 5}, {0.4, 0, 5}};
  const Workload workload = workload_of(load_lab(source_folder() / "labs" / lab), {.values = values}, resized_to);
  return bench_rows(lab, {.name = "case", .timing = timing, .resized_to = resized_to, .workload = workload}, true);
}

double percent_of_limit(const TimedRun& run) { return run.workload.percent_of_limit(kPeaks, run.time.median_ms); }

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
  const std::string roofline = roofline_svg(benchmark.card.name, kPeaks, benchmark.rows).markup();
  EXPECT_THAT(roofline, ::testing::HasSubstr("a &lt;card&gt;"));
  EXPECT_THAT(roofline, ::testing::Not(::testing::ContainsRegex("nan|inf")));
}

}  // namespace
}  // namespace gridmark::testing
