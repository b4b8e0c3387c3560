#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gridmark {

/// A byte for each cell of a picture, row by row.
struct Raster {
  std::vector<std::uint8_t> bytes;
};

/// One plane of a result array, reduced for drawing. An array of one dimension is a plane of one row.
struct Picture {
  /// Values are levels from 0, at `low`, to `kTopLevel`, at `high`.
  static constexpr std::uint8_t kTopLevel = 250;
  /// Errors are 0 where the result is right, and else levels up to `kTopLevel`, at `largest_error`.
  static constexpr std::uint8_t kUnwritten = 254, kNotANumber = 255;
  /// Bits of a seam: another block wrote the cell to the left, or the one above.
  static constexpr std::uint8_t kLeftSeam = 1, kTopSeam = 2;

  std::string title;  ///< "out[3]"
  int width = 0, height = 0;
  int cell_width = 1, cell_height = 1;  ///< in elements
  double low = 0, high = 0, largest_error = 0;
  Raster expected, actual, errors, seams;
};

}  // namespace gridmark
