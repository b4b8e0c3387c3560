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

Shape shrunk(Shape start, const std::function<bool(Shape)>& fails) {
  const Lab lab = load_lab(source_folder() / "labs/heat-global");
  std::set<Values> asked;
  const Values end = shrink(lab, {0, 0, start.nx, start.ny, start.steps, 0.19}, [&](const Values& values) {
    EXPECT_TRUE(asked.insert(values).second);
    EXPECT_GE(std::min(values[2], values[3]), lab.smallest_extent);
    EXPECT_GE(values[4], 1);
    EXPECT_EQ(values[5], 0.19);
    return fails({values[2], values[3], values[4]});
  });
  return {end[2], end[3], end[4]};
}

TEST(Shrink, FindsTheThresholdOfEachAxis) {
  EXPECT_EQ(shrunk({65000, 191, 1000}, [](Shape s) { return s.nx >= 4711 && s.steps >= 23; }), (Shape{4711, 3, 23}));
}

TEST(Shrink, StepsOverSizesThatPass) {
  const auto partial_second_tile = [](Shape s) { return s.ny > 16 && std::fmod(s.ny, 16) != 0; };
  EXPECT_EQ(shrunk({129, 129, 3}, partial_second_tile), (Shape{3, 17, 1}));
}

TEST(Shrink, KeepsASquareSquare) {
  EXPECT_EQ(shrunk({128, 128, 10}, [](Shape s) { return s.nx == s.ny && s.nx >= 8; }), (Shape{8, 8, 1}));
}

TEST(Shrink, LeavesAFailureOfOneSizeAsItIs) {
  const Shape only{97, 41, 5};
  EXPECT_EQ(shrunk(only, [&](Shape s) { return s == only; }), only);
}

}  // namespace
}  // namespace gridmark::testing
