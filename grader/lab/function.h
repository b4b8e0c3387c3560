#pragma once

#include <map>
#include <string>
#include <vector>

#include "lab/arguments.h"

namespace gridmark {

/// What a lab's function does with its data. This decides how much of the job host code and cudaMemcpy may do.
enum class Work : std::uint8_t {
  arithmetic,
  rearranging,  ///< host code may pad rows, but not reorder them
  copying,      ///< like `rearranging`, and a solution that consists only of copies is refused
};

constexpr auto enum_names(Work /*tag*/) {
  return std::to_array<std::string_view>({"arithmetic", "rearranging", "copying"});
}

/// The staff's function that gridmark calls in place of the student's, such as one that launches a kernel.
struct StaffDriver {
  std::string name;
  std::string declaration;  ///< of the student's function, as the driver's file has it
};

/// One function that students write, and what it is called with.
struct Function {
  std::string name;
  std::vector<Argument> arguments;       ///< with the return value last, if there is one
  std::vector<std::size_t> size;         ///< indices of the arguments that a size such as 33x17 gives, in order
  std::vector<Expression> work_factors;  ///< their product is the number of work items
  Work work = Work::arithmetic;
  std::int64_t smallest_extent = 1;
  Expression flops_per_work_item;
  std::vector<std::size_t> traffic;  ///< indices of the arrays that any solution must read or write, one for each pass
  std::optional<std::size_t> steps;  ///< index of the argument named `steps`, if there is one
  /// The starts that lab.yaml names, each with the fillings that it replaces, by argument.
  std::map<std::string, std::map<std::size_t, Filling>> starts;
  double host_share = 0;  ///< how much the host may read back and work on, as a part of the inputs' size
  bool allows_benign_races = false;
  bool has_c_linkage = false;
  std::optional<StaffDriver> driver;

  /// What students define.
  std::string signature() const { return driver ? driver->declaration : called_signature(); }
  /// What gridmark calls, which is the driver if there is one.
  std::string called_signature() const;
  /// Null if it returns void.
  const Argument* return_value() const;
  const Argument& first_result() const;

  /// "33x17"
  std::string size_name(const Values& values) const;
  double work_items(const Values& values) const;
  /// The size of all the arrays together.
  std::uint64_t array_bytes(const Values& values) const;
  /// The index of the argument with this name, if there is one.
  std::optional<std::size_t> find_argument(const std::string& name) const;

  std::vector<std::string> start_names() const;
  /// Whether the oracle's `start` is to fill the arrays, since lab.yaml has no start of this name.
  bool is_oracles_start(const std::string& start) const { return !start.empty() && !starts.contains(start); }
  /// The arguments, with the fillings that they have in a case with this start.
  std::vector<Argument> arguments_for(const std::string& start) const;
};

}  // namespace gridmark
