// The arguments of a lab's function. `repro` exports this header too; see elements.h.
#pragma once

#include <string>

#include "lab/elements.h"

namespace gridmark {

enum class Role : std::uint8_t {
  scalar,
  input,    ///< const, and must come back unchanged
  output,   ///< arrives poisoned, and is compared
  inout,    ///< arrives filled, and is compared
  scratch,  ///< arrives poisoned, and is not compared
};

constexpr std::array<std::string_view, 5> enum_names(Role /*tag*/) {
  return {"scalar", "input", "output", "inout", "scratch"};
}

/// One extent of an array: the value of an integer argument if `argument` is set, or else a constant.
struct Dimension {
  Dimension(std::uint64_t extent = 1) : constant(extent) {}

  std::uint64_t constant;
  std::optional<std::size_t> argument;
};

struct Argument {
  std::string name;
  ElementType type = ElementType::int32;
  Role role = Role::scalar;
  std::vector<Dimension> shape;         ///< outermost first
  std::optional<double> default_value;  ///< for a scalar that a case does not set

  bool is_array() const { return role != Role::scalar; }
  bool is_filled() const { return role == Role::input || role == Role::inout; }
  bool is_result() const { return role == Role::output || role == Role::inout; }
};

/// A value for each argument, in order. The entries of array arguments are unused.
using Values = std::vector<double>;

inline std::vector<std::uint64_t> extents_of(const Argument& array, const Values& values) {
  std::vector<std::uint64_t> extents;
  extents.reserve(array.shape.size());
  for (const auto& [constant, argument] : array.shape)
    extents.push_back(argument ? static_cast<std::uint64_t>(values[*argument]) : constant);
  return extents;
}

/// 0 for a scalar, and UINT64_MAX if the count overflows.
inline std::uint64_t element_count(const Argument& array, const Values& values) {
  std::uint64_t count = array.is_array() ? 1 : 0;
  for (const std::uint64_t extent : extents_of(array, values)) {
    if (__builtin_mul_overflow(count, extent, &count)) return UINT64_MAX;
  }
  return count;
}

/// Names the element at a flat index, as in "c[3][4]". With no extents, the array counts as one-dimensional.
inline std::string element_name(const std::string& array, const std::vector<std::uint64_t>& extents,
                                std::uint64_t index) {
  std::string inner;
  for (std::size_t axis = extents.size(); axis-- > 1; index /= extents[axis])
    inner.insert(0, "[" + std::to_string(index % extents[axis]) + "]");
  return array + "[" + std::to_string(index) + "]" + inner;
}

}  // namespace gridmark
