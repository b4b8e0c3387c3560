// Parses the options that say what to trace: --thread, --block and --element.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cuda/protocol/calls.h"

namespace gridmark {

/// An element such as `c[3][4]`. A single index, as in `c[55]`, is a flat index whatever the array's shape.
struct Element {
  std::string array;
  std::vector<std::uint64_t> indices;

  std::string text() const;
};

/// These throw SetupError. A position is "3,1" or "(3, 1)", and the axes that it leaves out are 0.
Dim3 parse_position(const std::string& text, const char* option);
Element parse_element(const std::string& text);

/// Formats a position as "3,1", the way that `parse_position` reads it.
std::string position_text(Dim3 position);

constexpr bool lies_in(Dim3 position, Dim3 shape) {
  return position.x < shape.x && position.y < shape.y && position.z < shape.z;
}

}  // namespace gridmark
