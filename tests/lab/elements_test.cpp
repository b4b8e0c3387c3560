#include <gmock/gmock.h>

#include <limits>
#include <numeric>

#include "lab/difference.h"
#include "lab/inputs.h"
#include "lab/type_names.h"

namespace gridmark {
namespace {

using enum ElementType;

unsigned code_of(ElementType type, double value) {
  const Array array = Array::of(type, {value});
  return static_cast<unsigned>(array.bytes[0]) | static_cast<unsigned>(array.bytes[1]) << 8;
}

TEST(ShortFloat, HasTheCodesOfHalfAndBfloat16AndRoundsToEven) {
  const std::vector<std::pair<double, unsigned>> halves{
      {0, 0},       {1, 0x3c00},  {-2, 0xc000},          {65504, 0x7bff},       {65520, 0x7c00},      {0x1p-14, 0x0400},
      {0x1p-24, 1}, {0x1p-25, 0}, {1 + 0x1p-11, 0x3c00}, {1 + 0x3p-11, 0x3c02}, {2 - 0x1p-12, 0x4000}};
  for (const auto& [value, code] : halves) EXPECT_EQ(code_of(float16, value), code) << value;
  EXPECT_EQ(code_of(bfloat16, 1), 0x3f80);
  EXPECT_EQ(code_of(bfloat16, -3.14159), 0xc049);
}

TEST(ShortFloat, EveryNumberSurvivesADouble) {
  for (const ElementType type : {float16, bfloat16}) {
    int numbers = 0;
    for (unsigned code = 0; code < 1 << 16; ++code) {
      Array array(type, 1);
      array.bytes = {static_cast<std::byte>(code), static_cast<std::byte>(code >> 8)};
      if (std::isnan(array[0])) continue;
      ++numbers;
      ASSERT_EQ(code_of(type, static_cast<double>(array[0])), code);
    }
    EXPECT_EQ(numbers, type == float16 ? 63490 : 65282);
  }
}

TEST(Elements, WideIntegersAreComparedAndPrintedExactly) {
  Array most(uint64, 1), less(uint64, 1);
  most.bytes.assign(8, kPoisonByte);
  less.bytes = most.bytes;
  less.bytes[0] = std::byte{0xfe};
  const Difference difference = compare(less, most, {}, {});
  EXPECT_EQ(difference.wrong, 1);
  EXPECT_EQ(value_text(difference.actual, uint64), "18446744073709551614");
  EXPECT_EQ(compare(most, most, {}, {}).wrong, 0);
  EXPECT_EQ(distance_between(std::numeric_limits<std::int64_t>::min(), std::int64_t{0}), 0x1p63);
  EXPECT_EQ(distance_between(std::int8_t{-128}, std::int8_t{127}), 255);
}

TEST(Elements, SlackIsGrantedBeforeTheBounds) {
  const Array expected = Array::of(float64, {100, 0, 1});
  const Difference difference = compare(Array::of(float32, {101, 0.25, 1.5}), expected, {}, {.slack = {0.25, 0.01}});
  EXPECT_EQ(difference.wrong, 1);
  EXPECT_EQ(difference.first_index, 2);
}

std::vector<double> drawn(ElementType type, Distribution distribution, double low, double high) {
  return InputArray{{type, 7, 3, 10000, distribution, low, high, 0.9}}.whole().doubles();
}

TEST(Distributions, KeepToTheirRangesAndShapes) {
  const std::vector<double> dice = drawn(int8, Distribution::uniform, -1, 4);
  for (int face = -1; face <= 4; ++face) EXPECT_NEAR(std::ranges::count(dice, face), 10000 / 6.0, 150);

  const std::vector<double> ascending = drawn(float32, Distribution::sorted, -5, 5);
  EXPECT_TRUE(std::ranges::is_sorted(ascending));
  EXPECT_NEAR(ascending.front(), -5, 0.01);
  EXPECT_NEAR(ascending.back(), 5, 0.01);

  std::vector<double> skewed = drawn(uint8, Distribution::skewed, 0, 255);
  std::ranges::sort(skewed);
  EXPECT_NEAR(std::ranges::count(skewed, skewed[5000]), 9000, 150);

  const std::vector<double> bell = drawn(float64, Distribution::normal, -6, 6);
  EXPECT_NEAR(std::inner_product(bell.begin(), bell.end(), bell.begin(), 0.0) / 10000, 1, 0.05);
  EXPECT_EQ(std::ranges::max(drawn(uint8, Distribution::standard, 0, 0)), 255);
}

}  // namespace
}  // namespace gridmark
