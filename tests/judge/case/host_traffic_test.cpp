#include "judge/case/host_traffic.h"

#include <gtest/gtest.h>

#include "lab/random_values.h"

namespace gridmark {
namespace {

constexpr std::size_t kResultRows = 4099, kCols = 5;

std::vector<float> inputs() {
  std::vector<float> values(kResultRows * kCols);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = random_float(1, i);
  return values;
}

bool computes(Work work, const std::vector<float>& uploaded) {
  const std::vector<float> downloaded = inputs();
  HostTraffic traffic(work, ElementType::float32, downloaded.size());
  traffic.downloaded(std::as_bytes(std::span(downloaded)));
  traffic.uploaded(std::as_bytes(std::span(uploaded)));
  return traffic.computes();
}

TEST(HostTraffic, PaddingIsNotComputing) {
  std::vector<float> padded(kResultRows * 128, -3.5F);
  for (std::size_t i = 0; i < kResultRows * kCols; ++i) padded[i / kCols * 128 + i % kCols] = random_float(1, i);
  EXPECT_FALSE(computes(Work::arithmetic, padded));
  EXPECT_FALSE(computes(Work::rearranging, padded));
}

TEST(HostTraffic, ReorderingIsComputingOnlyWhereItIsTheTask) {
  std::vector<float> transposed(kResultRows * kCols);
  for (std::size_t i = 0; i < transposed.size(); ++i)
    transposed[i % kCols * kResultRows + i / kCols] = random_float(1, i);
  EXPECT_FALSE(computes(Work::arithmetic, transposed));
  EXPECT_TRUE(computes(Work::rearranging, transposed));
}

TEST(HostTraffic, NewValuesAreComputing) {
  std::vector<float> values = inputs();
  for (float& value : values) value *= 0.7F;
  EXPECT_TRUE(computes(Work::arithmetic, values));
}

}  // namespace
}  // namespace gridmark
