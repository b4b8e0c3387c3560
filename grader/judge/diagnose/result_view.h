// Diagnosis guesses the cause of a wrong result from where its wrong elements lie. After a simulated run, one result
// array is described as a ResultView. In shape.h, `shape_of` names the pattern of its errors as a Symptom, and
// `advice_for` gives help for that symptom. drawing.h makes pictures. across_cases.h compares the cases.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace gridmark {

/// Planes, rows and columns. An array of fewer dimensions has leading extents of 1.
using Index3 = std::array<std::int64_t, 3>;

/// The launch, block and source line that last stored an element.
struct Writer {
  std::uint32_t launch = 0;  ///< counted from 1; 0 if no kernel stored the element
  std::uint32_t block = 0;
  int line = 0;

  bool same_block(const Writer& other) const { return launch == other.launch && block == other.block; }
};

/// Extents are x, y and z.
struct LaunchShape {
  std::array<std::int64_t, 3> grid{}, block{};
  bool filters = false;  ///< the launch read a texture while one was set to linear filtering
};

/// The oracle's results for one time step fewer and one more. Each is empty if the case has no such result.
struct AdjacentSteps {
  std::vector<double> behind, ahead;
  std::vector<double> first;  ///< after a single step, if the case has more than two
};

struct ResultView {
  std::string name;
  std::size_t rank = 1;
  Index3 extents{1, 1, 1};
  std::vector<double> actual;
  std::vector<bool> untouched;  ///< whether each element still holds poison or its starting value
  std::vector<double> expected;
  std::vector<double> starting;  ///< the values before the run; empty if the array was filled with poison
  double tolerance = 0;
  std::int64_t steps = 1;  ///< time steps; an error spreads by one element in each
  std::vector<Writer> writers;
  std::vector<LaunchShape> launches;
  std::uint64_t bytes = 0;
  std::uint64_t copied_bytes = 0;  ///< by a copy or fill, if that one alone has written the array

  std::size_t size() const { return actual.size(); }
  std::size_t stride(int axis) const { return axis == 2 ? 1 : extents[axis + 1] * stride(axis + 1); }
  std::int64_t coordinate(std::size_t i, int axis) const {
    return static_cast<std::int64_t>(i / stride(axis)) % extents[axis];
  }
  const char* axis_noun(int axis) const {
    return rank == 1 ? "element" : std::array{"plane", "row", "column"}.at(axis);
  }
  /// NaN matches nothing.
  bool matches(std::size_t i, double value) const {
    return actual[i] - value <= tolerance && value - actual[i] <= tolerance;
  }
  bool is_wrong(std::size_t i) const { return !matches(i, expected[i]); }
  /// Whether the border keeps its values, as in a stencil. An in-place transpose keeps element 0 too, so test two.
  bool has_fixed_border() const {
    return starting.size() > 2 && starting[0] == expected[0] && (rank == 1 || starting[1] == expected[1]);
  }
  /// Whether element `i` and the element before it along `axis` were written by different blocks.
  bool starts_tile(std::size_t i, int axis) const {
    if (coordinate(i, axis) == 0) return false;
    const Writer &here = writers[i], &before = writers[i - stride(axis)];
    return here.launch != 0 && before.launch != 0 && !here.same_block(before);
  }
};

}  // namespace gridmark
