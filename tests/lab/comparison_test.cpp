#include "lab/comparison.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "cuda/server/device.h"
#include "lab/random_values.h"

namespace gridmark {
namespace {

const Array kExpected = Array::of(ElementType::float64, {1, 2, 3, 4});

Difference against(const std::vector<double>& actual, double largest) {
  return compare(Array::of(ElementType::float32, actual), kExpected, {}, {largest});
}

TEST(Comparison, AllowsErrorsUpToTheBoundAndNoFurther) {
  EXPECT_EQ(against({1, 2, 3, 4.25}, 0.25).wrong, 0);
  const Difference difference = against({1, 2.5, 3, 3.5}, 0.25);
  EXPECT_EQ(difference.wrong, 2);
  EXPECT_EQ(difference.first_index, 1);
  EXPECT_EQ(difference.actual, 2.5);
  EXPECT_EQ(difference.expected, 2);
  EXPECT_EQ(difference.sum_of_squares, 0.5);
}

TEST(Comparison, FailsNanAndInfinityWhateverTheBound) { EXPECT_EQ(against({NAN, 2, 3, INFINITY}, 1e300).wrong, 2); }

TEST(Comparison, TellsPoisonFromOtherNans) {
  Array poison(ElementType::float32, 4);
  std::ranges::fill(poison.bytes, std::byte{kPoison});
  EXPECT_TRUE(compare(poison, kExpected, {}, {1}).poisoned);
  EXPECT_FALSE(against({NAN, 2, 3, 4}, 1).poisoned);
}

TEST(RandomValues, AreDistinctCentredAndChangeWithTheSeed) {
  constexpr int kCount = 50000;
  std::set<float> seen;
  double sum = 0;
  int shared = 0;
  for (int i = 0; i < kCount; ++i) {
    const float value = random_float(7, i);
    ASSERT_LT(std::fabs(value), 1);
    seen.insert(value);
    sum += value;
    shared += value == random_float(8, i) ? 1 : 0;
  }
  EXPECT_EQ(seen.size(), kCount);
  EXPECT_LT(std::fabs(sum / kCount), 0.01);
  EXPECT_LT(shared, 3);
}

}  // namespace
}  // namespace gridmark
