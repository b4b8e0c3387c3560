#pragma once

#include <memory>
#include <span>

#include "lab/rubric.h"

namespace gridmark {

namespace oracle {
struct Oracle;
}

/// A lab's compiled oracle.cpp.
class OracleLibrary {
 public:
  /// Throws SetupError if it cannot be loaded, or is written for another version.
  explicit OracleLibrary(const fs::path& library);
  const oracle::Oracle& functions() const { return *functions_; }

 private:
  std::shared_ptr<void> handle_;
  const oracle::Oracle* functions_;
};

/// The contents of a lab's arrays, by argument. Doubles hold every element type exactly.
using Arrays = std::vector<std::vector<double>>;

/// One case of a lab, at the values that one back end runs it with.
class Problem {
 public:
  Problem(const Lab& lab, const OracleLibrary& oracle, Values values, std::string start);

  const Lab& lab;
  const Values values;  ///< rounded to their arguments' types
  const std::string start;

  std::uint64_t elements(std::size_t argument) const { return element_count(lab.arguments[argument], values); }
  std::uint64_t bytes(std::size_t argument) const {
    return elements(argument) * bytes_of(lab.arguments[argument].type);
  }
  std::uint64_t total_bytes() const;
  /// The position, in the sequence of random values, of an array's first element.
  std::uint64_t first_position(std::size_t argument) const;

  /// Arrays that arrive poisoned are zero here.
  Arrays starting_values(std::uint64_t seed) const;
  Arrays solve(Arrays arrays) const;
  /// `starting` may be empty for random values.
  double error_unit(std::size_t argument, const Arrays& starting) const;

  /// One element of an array that arrives filled with random values.
  double random_value(std::size_t argument, std::uint64_t index, std::uint64_t seed) const;
  /// About how many values one `sample` reads or updates. Nothing if the oracle takes no samples.
  std::optional<double> sample_work() const;
  /// One element of a result, from random starting values, without solving for the rest.
  double sample(std::size_t argument, std::uint64_t index, std::uint64_t seed) const;

 private:
  const oracle::Oracle& oracle_;
};

std::vector<std::byte> encode(std::span<const double> values, ElementType type);
double decode(std::span<const std::byte> bytes, std::size_t index, ElementType type);

/// The seed of one case's inputs, and of its `round`th fresh set.
std::uint64_t case_seed(std::uint64_t rubric_seed, const std::string& case_name, int round);

}  // namespace gridmark
