#include "debug/repro/reduce.h"

#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "common/places.h"

namespace gridmark::testing {
namespace {

struct Shape {
  double nx, ny, steps;

  bool operator==(const Shape&) const = default;
};

Shape reduced(Shape start, const std::function<bool(Shape)>& fails) {
  const Lab lab = load_lab(source_folder() / "labs/heat-global");
  std::set<Values> asked;
  const Values end =
      reduce_size(lab.functions[0], {0, 0, start.nx, start.ny, start.steps, 0.19}, [&](const Values& values) {
        EXPECT_TRUE(asked.insert(values).second);
        EXPECT_GE(std::min(values[2], values[3]), lab.functions[0].smallest_extent);
        EXPECT_GE(values[4], 1);
        EXPECT_EQ(values[5], 0.19);
        return fails({values[2], values[3], values[4]});
      });
  return {end[2], end[3], end[4]};
}

TEST(Reduce, FindsTheThresholdOfEachAxis) {
  EXPECT_EQ(reduced({65000, 191, 1000}, [](Shape s) { return s.nx >= 4711 && s.steps >= 23; }), (Shape{4711, 3, 23}));
}

TEST(Reduce, StepsOverSizesThatPass) {
  const auto partial_second_tile = [](Shape s) { return s.ny > 16 && std::fmod(s.ny, 16) != 0; };
  EXPECT_EQ(reduced({129, 129, 3}, partial_second_tile), (Shape{3, 17, 1}));
}

TEST(Reduce, KeepsASquareSquare) {
  EXPECT_EQ(reduced({128, 128, 10}, [](Shape s) { return s.nx == s.ny && s.nx >= 8; }), (Shape{8, 8, 1}));
}

TEST(Reduce, LeavesAFailureOfOneSizeAsItIs) {
  const Shape only{97, 41, 5};
  EXPECT_EQ(reduced(only, [&](Shape s) { return s == only; }), only);
}

}  // namespace
}  // namespace gridmark::testing
