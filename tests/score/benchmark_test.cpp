#include <gmock/gmock.h>

#include "common/places.h"
#include "yardstick/roofline.h"

namespace gridmark::testing {
namespace {

constexpr Peaks kPeaks{2000, 40000, 20000};

std::vector<BenchRow> rows_of(const std::string& lab, const Values& values, const std::string& resized_to = {}) {
  const Timing timing{TimingStatus::measured, "", {0.1, 0, 5}, {0.2, 0, 5}, {0.4, 0, 5}};
  return bench_rows(load_lab(source_folder() / "labs" / lab), {.name = "case", .values = values},
                    {.timing = timing, .resized_to = resized_to}, true);
}

TEST(Benchmark, HoldsATransposeToTheCopyRate) {
  const std::vector<BenchRow> rows = rows_of("transpose", {0, 0, 9000, 9000}, "5000x4000");
  ASSERT_EQ(rows.size(), 3);
  EXPECT_EQ(rows[2].solution, "tuned");
  EXPECT_DOUBLE_EQ(rows[2].gb_s(), 1600);
  EXPECT_DOUBLE_EQ(rows[2].percent_of_limit(kPeaks), 80);
  EXPECT_DOUBLE_EQ(rows[0].percent_of_limit(kPeaks), 20);
}

TEST(Benchmark, HoldsAProductToTheArithmeticRate) {
  const Benchmark benchmark{{"a <card>"}, "13.0", kPeaks, rows_of("matmul", {0, 0, 0, 1000, 1000, 1000})};
  EXPECT_DOUBLE_EQ(benchmark.rows[2].percent_of_limit(kPeaks), 50);
  EXPECT_THAT(bench_table(benchmark), ::testing::ContainsRegex("tuned +0.100 +0.0% +20000 GFLOP/s +50.0%"));
  EXPECT_THAT(bench_json(benchmark), ::testing::HasSubstr("\"limit\": \"compute\""));
  EXPECT_THAT(roofline_svg(benchmark), ::testing::HasSubstr("a &lt;card&gt;"));
  EXPECT_THAT(roofline_svg(benchmark), ::testing::Not(::testing::ContainsRegex("nan|inf")));
}

}  // namespace
}  // namespace gridmark::testing
