// The inputs, the expected results and the error bounds of one case. `repro` exports this header too; see elements.h.
#pragma once

#include <utility>

#include "lab/arguments.h"
#include "lab/random_values.h"
#include "labs/oracle.h"

namespace gridmark {

/// The contents of a lab's arrays, by argument. Doubles hold every element type exactly.
using Arrays = std::vector<std::vector<double>>;

/// The part of the sequence of random values that one array starts with.
struct RandomArray {
  ElementType type;
  std::uint64_t seed, first_position;

  double at(std::uint64_t index) const {
    const std::uint64_t position = first_position + index;
    if (type == ElementType::int32) return random_int(seed, position);
    return type == ElementType::float32 ? random_float(seed, position) : random_double(seed, position);
  }
};

/// The part of a Problem that needs no lab folder.
class BasicProblem {
 public:
  BasicProblem(const std::vector<Argument>& arguments, const oracle::Oracle& oracle, Values given, std::string start)
      : values(rounded(arguments, std::move(given))), start(std::move(start)), arguments_(arguments), oracle_(oracle) {}

  const Values values;      ///< rounded to their arguments' types
  const std::string start;  ///< the oracle's name for the starting values; empty for random ones

  std::uint64_t elements(std::size_t argument) const { return element_count(arguments_[argument], values); }
  std::uint64_t bytes(std::size_t argument) const { return elements(argument) * bytes_of(arguments_[argument].type); }

  /// The position of an array's first element in the sequence of random values.
  std::uint64_t first_position(std::size_t argument) const {
    std::uint64_t position = 0;
    for (std::size_t i = 0; i < argument; ++i) position += elements(i);
    return position;
  }

  RandomArray random_array(std::size_t argument, std::uint64_t seed) const {
    return {arguments_[argument].type, seed, first_position(argument)};
  }

  /// Arrays that arrive poisoned are zero here. Nothing if the oracle does not know `start`.
  std::optional<Arrays> try_starting_values(std::uint64_t seed) const {
    Arrays arrays;
    for (std::size_t i = 0; i < values.size(); ++i) arrays.emplace_back(elements(i));
    const auto fill = [&](const oracle::Problem& problem) { return oracle_.start(problem, start.c_str()); };
    if (!start.empty() && (oracle_.start == nullptr || !call_oracle(fill, &arrays))) return std::nullopt;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (!arguments_[i].is_filled()) continue;
      const RandomArray random = random_array(i, seed);
      std::uint64_t index = 0;
      for (double& value : arrays[i]) value = start.empty() ? random.at(index++) : rounded_to(random.type, value);
    }
    return arrays;
  }

  /// Turns the starting values into the expected results.
  Arrays solve(Arrays arrays) const {
    call_oracle(oracle_.solve, &arrays, magnitude_of(arrays));
    return arrays;
  }

  /// The error that rounding leaves in an array; 0 if the array must be exact. For random values, `starting` may be
  /// empty.
  double error_unit(std::size_t argument, const Arrays& starting) const {
    const Argument& array = arguments_[argument];
    if (!array.is_result() || oracle_.error_unit == nullptr) return 0;
    const auto unit = [&](const oracle::Problem& problem) { return oracle_.error_unit(problem, array.name.c_str()); };
    return call_oracle(unit, nullptr, magnitude_of(starting));
  }

 protected:
  /// Calls `function` with this problem in the form that labs/oracle.h defines.
  template <class Function>
  std::invoke_result_t<Function, oracle::Problem> call_oracle(Function function, Arrays* arrays = nullptr,
                                                              double magnitude = 1) const {
    std::vector<oracle::Argument> list(values.size());
    for (std::size_t i = 0; i < values.size(); ++i)
      list[i] = {arguments_[i].name.c_str(), values[i], arrays != nullptr ? (*arrays)[i].data() : nullptr};
    return function(oracle::Problem{list.data(), list.size(), magnitude});
  }

  const std::vector<Argument>& arguments_;
  const oracle::Oracle& oracle_;

 private:
  static Values rounded(const std::vector<Argument>& arguments, Values given) {
    for (std::size_t i = 0; i < given.size(); ++i) given[i] = rounded_to(arguments[i].type, given[i]);
    return given;
  }

  /// When GCC inlines this, it keeps `magnitude` on the stack, and the loop is several times slower.
  [[gnu::noinline]] static double magnitude_of(const Arrays& arrays) {
    double magnitude = 1;
    for (const std::vector<double>& array : arrays) {
      for (const double value : array) magnitude = std::max(magnitude, std::fabs(value));
    }
    return magnitude;
  }
};

inline Bounds bounds_for(const BasicProblem& problem, std::size_t argument, const Tolerance& tolerance,
                         const Arrays& starting) {
  const double unit = problem.error_unit(argument, starting);
  return {tolerance.largest * unit, tolerance.rms * unit};
}

}  // namespace gridmark
