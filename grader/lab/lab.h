// A lab is a folder: lab.yaml describes the function, and oracle.cpp solves the problem. Nothing in the grader names
// one.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "support/enum_names.h"
#include "support/files.h"

namespace gridmark {

enum class ElementType : std::uint8_t { int32, float32, float64 };

constexpr auto enum_names(ElementType /*tag*/) { return std::to_array<std::string_view>({"int", "float", "double"}); }
constexpr std::size_t bytes_of(ElementType type) { return type == ElementType::float64 ? 8 : 4; }

enum class Role : std::uint8_t {
  scalar,
  input,    ///< const, and must come back unchanged
  output,   ///< arrives poisoned
  inout,    ///< arrives filled, and is judged
  scratch,  ///< arrives poisoned, and is not judged
};

constexpr auto enum_names(Role /*tag*/) {
  return std::to_array<std::string_view>({"scalar", "input", "output", "inout", "scratch"});
}

/// What the lab's work consists of, which decides what the host and plain copies may do.
enum class Work : std::uint8_t {
  arithmetic,
  rearranging,  ///< the host may pad rows, but not reorder them
  copying,      ///< besides that, copies may not be the whole answer
};

constexpr auto enum_names(Work /*tag*/) {
  return std::to_array<std::string_view>({"arithmetic", "rearranging", "copying"});
}

/// One extent of an array: an integer argument, or a constant.
struct Dimension {
  std::optional<std::size_t> argument;
  std::uint64_t constant = 1;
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

/// A value for each of a lab's arguments; those of arrays are unused.
using Values = std::vector<double>;

struct Lab {
  std::string id, title, function;
  fs::path folder;
  Work work = Work::arithmetic;
  std::vector<Argument> arguments;
  std::vector<std::size_t> size;          ///< the arguments that a size such as 33x17 gives, in order
  std::vector<std::size_t> work_factors;  ///< the arguments whose product is the amount of work
  std::int64_t smallest_extent = 1;
  bool baseline_has_technique = false;  ///< the plain solution already uses all that the lab teaches
  double flops_per_work_item = 0;
  std::vector<std::size_t> traffic;  ///< the arrays that any solution reads or writes in full, once for each time

  std::optional<std::size_t> steps;  ///< the argument named `steps`, if there is one

  std::string file_name() const { return id + ".cu"; }
  std::string signature() const;
  /// "33x17"
  std::string size_name(const Values& values) const;
  double work_items(const Values& values) const;
};

std::vector<std::uint64_t> extents_of(const Argument& array, const Values& values);
std::uint64_t element_count(const Argument& array, const Values& values);

/// Throws SetupError.
Lab load_lab(const fs::path& folder);

}  // namespace gridmark
