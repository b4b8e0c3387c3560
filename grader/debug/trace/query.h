// What a trace is asked for, as it is typed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cuda/protocol/calls.h"

namespace gridmark {

/// `c[3][4]`; or `c[55]`, which counts elements from the start whatever the array's shape.
struct Element {
  std::string array;
  std::vector<std::uint64_t> indices;

  std::string text() const;
};

/// These throw SetupError. A position is "3,1" or "(3, 1)", and the axes that it leaves out are 0.
Dim3 parse_position(const std::string& text, const char* option);
Element parse_element(const std::string& text);

/// "3,1", which `parse_position` reads.
std::string position_text(Dim3 position);

constexpr bool lies_in(Dim3 position, Dim3 shape) {
  return position.x < shape.x && position.y < shape.y && position.z < shape.z;
}

}  // namespace gridmark
