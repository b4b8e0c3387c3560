// The arguments of a lab's function. `repro` exports this header too; see element_type.h.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "lab/array.h"
#include "lab/expression.h"
#include "lab/random_values.h"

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

enum class Memory : std::uint8_t {
  device,
  host,
  pinned,
  returned,  ///< the function's return value, which counts as a last argument: an output of one element
};

constexpr std::array<std::string_view, 4> enum_names(Memory /*tag*/) {
  return {"device", "host", "pinned", "returned"};
}

constexpr std::string_view kReturnValue = "return";

/// Where an array's starting values come from.
struct Filling {
  enum class Origin : std::uint8_t {
    random,
    generator,    ///< the oracle's `generate`
    named_start,  ///< the oracle's `start`
    file,
    given,  ///< readable numbers in place of random ones, which `read_file` returns
  };

  Origin origin = Origin::random;
  Distribution distribution = Distribution::standard;
  Range range;
  double common_share = 0;
  std::function<std::shared_ptr<const Array>()> read_file;
  std::string file;      ///< its path
  bool repeats = false;  ///< the file's values are repeated or cut to the array's size
};

/// How a result is compared with the oracle's.
struct Matching {
  enum class Method : std::uint8_t { in_order, any_order, checker };

  Method method = Method::in_order;
  Slack slack;
  std::optional<std::size_t> count;  ///< the result that says how many of the first elements matter

  /// Whether each element is judged alone, against the expected one in its place.
  bool is_elementwise() const { return method == Method::in_order && !count; }
};

constexpr std::array<std::string_view, 3> enum_names(Matching::Method /*tag*/) {
  return {"in-order", "any-order", "checker"};
}

struct Argument {
  std::string name;
  ElementType type = ElementType::int32;
  Role role = Role::scalar;
  std::vector<Expression> shape;        ///< outermost first
  std::optional<double> default_value;  ///< for a scalar that a case does not set
  Memory memory = Memory::device;
  Matching matching;
  Filling filling;
  std::string type_name;              ///< in C++
  std::optional<Expression> derived;  ///< the value of a scalar that follows from the others
  std::optional<Range> range;         ///< of a scalar

  bool is_array() const { return role != Role::scalar; }
  bool is_filled() const { return role == Role::input || role == Role::inout; }
  bool is_result() const { return role == Role::output || role == Role::inout; }
  bool is_on_host() const { return memory != Memory::device; }
  /// Whether a case gives it its value.
  bool is_given() const { return !is_array() && !derived; }
};

/// An extent that is out of all range reads as 0 or 2^63.
inline std::vector<std::uint64_t> extents_of(const Argument& array, const Values& values) {
  std::vector<std::uint64_t> extents;
  extents.reserve(array.shape.size());
  for (const Expression& extent : array.shape)
    extents.push_back(static_cast<std::uint64_t>(std::fmin(std::fmax(extent.at(values), 0), 0x1p63)));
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
  if (array == kReturnValue) return "the return value";
  std::string inner;
  for (std::size_t axis = extents.size(); axis-- > 1; index /= extents[axis])
    inner.insert(0, "[" + std::to_string(index % extents[axis]) + "]");
  return array + "[" + std::to_string(index) + "]" + inner;
}

}  // namespace gridmark
