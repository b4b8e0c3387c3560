// Diagnosis explains a wrong result from its shape. The simulator describes one result array as a ResultView;
// `symptom_of` reads the shape of its errors, and `draw` makes pictures of it. Scoring then weighs the cases against
// each other.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace gridmark {

/// Planes, rows and columns. An array of fewer dimensions has leading extents of 1.
using Index3 = std::array<std::int64_t, 3>;

/// Who last stored an element.
struct Writer {
  std::uint32_t launch = 0;  ///< counted from 1; 0 if no kernel did
  std::uint32_t block = 0;
  int line = 0;

  bool same_block(const Writer& other) const { return launch == other.launch && block == other.block; }
};

/// Extents are x, y and z.
struct LaunchShape {
  std::array<std::int64_t, 3> grid{}, block{};
  bool filters = false;  ///< it fetched while a texture was set to linear filtering
};

/// What the oracle gives with one step fewer, and one more. Empty where that does not apply.
struct AdjacentSteps {
  std::vector<double> behind, ahead;
};

struct ResultView {
  std::string name;
  std::size_t rank = 1;
  Index3 extents{1, 1, 1};
  std::vector<double> actual;
  std::vector<bool> untouched;  ///< still poison, or still its starting value
  std::span<const double> expected;
  std::span<const double> starting;  ///< empty if it arrived poisoned
  double tolerance = 0;
  std::int64_t steps = 1;  ///< how many elements far an error can have spread
  std::vector<Writer> writers;
  std::vector<LaunchShape> launches;

  std::size_t size() const { return actual.size(); }
  std::size_t stride(int axis) const { return axis == 2 ? 1 : extents[axis + 1] * stride(axis + 1); }
  std::int64_t coordinate(std::size_t i, int axis) const {
    return static_cast<std::int64_t>(i / stride(axis)) % extents[axis];
  }
  /// NaN matches nothing.
  bool matches(std::size_t i, double value) const {
    return actual[i] - value <= tolerance && value - actual[i] <= tolerance;
  }
  bool is_wrong(std::size_t i) const { return !matches(i, expected[i]); }
  /// A transpose in place keeps its first element too, but not its second.
  bool has_fixed_border() const {
    return starting.size() > 2 && starting[0] == expected[0] && (rank == 1 || starting[1] == expected[1]);
  }
  /// Whether another block wrote the element before this one, along `axis`.
  bool starts_tile(std::size_t i, int axis) const {
    if (coordinate(i, axis) == 0) return false;
    const Writer &here = writers[i], &before = writers[i - stride(axis)];
    return here.launch != 0 && before.launch != 0 && !here.same_block(before);
  }
};

}  // namespace gridmark
