#pragma once

#include <optional>

#include "cuda/server/device.h"
#include "evidence/finding.h"
#include "lab/comparison.h"
#include "lab/lab_build.h"

namespace gridmark {

/// The arrays that the lab's function is given, and the means to check them. OracleArrays serves small cases,
/// SampledArrays large ones in the simulator, and PairedTiming large and timed ones on a GPU.
class CaseArrays {
 public:
  virtual ~CaseArrays() = default;

  /// One for each argument of the function: an array's range, or `scalar_argument`.
  virtual const std::vector<MemoryRange>& arguments() const = 0;
  /// Fills the input arrays with the case's values.
  virtual void load() = 0;
  /// Gives every input array other values, for a replay. Returns false if some array has no others.
  virtual bool load_others() { return false; }
  /// Findings for the results that are wrong and the inputs that have changed.
  virtual std::vector<Finding> compare() = 0;
};

/// A scalar argument as a Session takes it: its bits in place of an address, and no bytes.
MemoryRange scalar_argument(const Problem& problem, std::size_t argument);

/// Allocates the problem's arrays on the device, and returns all the function's arguments.
std::vector<MemoryRange> allocate_arguments(Device& device, const Problem& problem);

/// Arrays whose results are copied to the host and compared with the oracle's, element by element.
class OracleArrays : public CaseArrays {
 public:
  /// Allocates the arrays on `device`. `first` is what `load` puts in them.
  OracleArrays(Device& device, const Rubric& rubric, const Case& c, const Problem& problem, const Expectation& first);

  const Problem& problem;

  const std::vector<MemoryRange>& arguments() const override { return arguments_; }
  void load() override;
  bool load_others() override;
  std::vector<Finding> compare() override;
  Array contents(std::size_t argument);
  Unwritten unwritten(std::size_t argument);
  /// Of the values that were loaded last.
  const Expectation& expectation() const { return *loaded_; }

 private:
  void upload(const Expectation& expectation);

  Device& device_;
  Tolerance tolerance_;
  std::uint64_t replay_seed_;
  const Expectation& first_;
  std::optional<Expectation> others_;
  const Expectation* loaded_ = &first_;
  std::vector<MemoryRange> arguments_;
};

}  // namespace gridmark
