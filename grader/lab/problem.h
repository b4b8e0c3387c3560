#pragma once

#include <memory>

#include "lab/basic_problem.h"
#include "lab/rubric.h"

namespace gridmark {

/// A lab's oracle.cpp, compiled and loaded into this process.
class OracleLibrary {
 public:
  /// Throws SetupError if the library cannot be loaded, or is written for another version of labs/oracle.h.
  explicit OracleLibrary(const fs::path& library);
  const oracle::Oracle& functions() const { return *functions_; }

 private:
  std::shared_ptr<void> handle_;
  const oracle::Oracle* functions_;
};

/// One case of a lab, at the values that one back end runs it with.
class Problem : public BasicProblem {
 public:
  Problem(const Lab& lab, const OracleLibrary& oracle, Values values, std::string start)
      : BasicProblem(lab.arguments, oracle.functions(), std::move(values), std::move(start)), lab(lab) {}

  const Lab& lab;

  std::uint64_t total_bytes() const { return lab.array_bytes(values); }
  /// Arrays that arrive poisoned are zero here. Throws SetupError if the oracle does not know `start`.
  Arrays starting_values(std::uint64_t seed) const;

  /// About how many values one `sample` reads or updates. Nothing if the oracle takes no samples.
  std::optional<double> sample_work() const;
  /// Computes one element of a result from random starting values, without solving for the other elements.
  double sample(std::size_t argument, std::uint64_t index, std::uint64_t seed) const;
};

/// The seed of a case's inputs. A case that is repeated on fresh inputs counts `round` up from 0.
std::uint64_t case_seed(std::uint64_t rubric_seed, const std::string& case_name, int round);

}  // namespace gridmark
