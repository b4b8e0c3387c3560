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

/// One case of a lab, at the values that one back end runs it with. If the oracle crashes or misuses its arguments, a
/// member throws SetupError. In `complaint`, where a submission's results may be the cause, that is a runtime_error.
class Problem : public BasicProblem {
 public:
  Problem(const Lab& lab, const OracleLibrary& oracle, const Case& c, const Values& values);

  const Lab& lab;
  const Function& function;
  const InputStyle input_style;

  std::uint64_t total_bytes() const { return function.array_bytes(values); }
  /// As `inputs`, but made only once for the same seed in a row.
  Inputs kept_inputs(std::uint64_t seed) const;

  /// About how many values one `sample` reads or updates. Nothing if samples cannot judge the results.
  std::optional<double> sample_work() const;
  /// Computes one element of a result, without solving for the other elements.
  double sample(std::size_t argument, std::uint64_t index, const Inputs& inputs) const;
  /// The same, on the values that `readers` give. There is one for each argument.
  double sample(std::size_t argument, std::uint64_t index, double magnitude,
                const std::vector<oracle::Input>& readers) const;

 private:
  void guard(const char* name, const std::function<void()>& call) const override;
  void fail(const std::string& what) const override;
  std::string described(const std::string& what) const;

  mutable std::optional<std::pair<std::uint64_t, Inputs>> kept_;
};

/// The seed of a case's inputs. A case that is repeated on fresh inputs counts `round` up from 0.
std::uint64_t case_seed(std::uint64_t rubric_seed, const std::string& case_name, int round);

}  // namespace gridmark
