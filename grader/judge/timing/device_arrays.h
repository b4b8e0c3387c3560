#pragma once

#include <stdexcept>

#include "judge/timing/gpu_runner.h"

namespace gridmark::gpu {

/// The reference is wrong or cannot be timed, so nothing can be compared with it. `what` continues "the reference".
class ReferenceFailure : public std::runtime_error {
 public:
  explicit ReferenceFailure(const std::string& what) : std::runtime_error("the reference " + what) {}
};

/// The arrays of a large or timed case, which never leave the card. The submission and the reference take turns in the
/// same arrays, so neither gains by where its memory lies. They are kept from one submission to the next, together with
/// the reference's recording. Every `problem` below must be the one that they were made for.
class DeviceArrays {
 public:
  /// Inputs from the oracle or a file are made once, from the case's `first_seed`, and are the same in every round.
  DeviceArrays(BenchContext& bench, const Problem& problem, std::uint64_t first_seed);

  /// Null until the reference has run here.
  std::unique_ptr<GpuRunner> reference;

  const Values& values() const { return values_; }
  const std::vector<MemoryRange>& arguments() const { return arguments_; }

  /// Whether every input array has other values with another seed.
  bool varies() const { return stored_.empty(); }

  /// Puts the values in the input arrays, and poisons the others.
  void prepare(const Problem& problem, std::uint64_t seed) const;
  /// Findings for the const inputs that have changed.
  std::vector<Finding> check_inputs(const Problem& problem, std::uint64_t seed) const;
  /// Copies the results, so that the reference can run in the same arrays.
  void set_results_aside() const;
  /// Compares the results that were set aside with the reference's. Throws ReferenceFailure if the reference left a
  /// NaN. Results that only the host can judge, such as those in any order, are left out unless it is to be `thorough`.
  std::vector<Finding> compare(const Problem& problem, const Tolerance& tolerance, std::uint64_t seed,
                               bool thorough) const;
  /// Compares `count` elements of each result with the oracle's, and up to a quarter as many more that look unwritten.
  std::vector<Finding> compare_samples(const Problem& problem, const Tolerance& tolerance, std::uint64_t seed,
                                       std::size_t count) const;
  /// Poisons all that could hold an answer: results, their copies, scratch and the reference's own memory.
  void wipe(const Problem& problem) const;

 private:
  void poison(MemoryRange range) const;
  Inputs inputs(std::uint64_t seed) const;
  CardValues starting_values(std::size_t argument, std::uint64_t seed) const;
  Bounds bounds_against_reference(const Problem& problem, std::size_t argument, const Tolerance& tolerance) const;
  std::vector<Finding> compare_on_host(const Problem& problem, const Tolerance& tolerance, std::uint64_t seed) const;

  BenchContext& bench_;
  Values values_;
  Inputs first_inputs_;
  std::vector<MemoryRange> arguments_;
  std::map<std::size_t, Block> arrays_, aside_, stored_;  ///< by argument
};

}  // namespace gridmark::gpu
