#pragma once

#include "judge/timing/recorded_program.h"

namespace gridmark::gpu {

/// The arrays of a large or timed case, which never leave the card. Contender and reference take turns in the same
/// ones, so neither gains by where its memory lies. A stage outlasts submissions, and the reference's recording with
/// it.
class DeviceArrays {
 public:
  DeviceArrays(BenchContext& bench, const Problem& problem);

  /// Null until the reference has run here.
  std::unique_ptr<RecordedProgram> reference;

  const Values& values() const { return values_; }
  const std::vector<MemoryRange>& arguments() const { return arguments_; }

  /// Fills the arrays that arrive filled, and poisons the others. Every `problem` must be the stage's own.
  void prepare(const Problem& problem, std::uint64_t seed) const;
  /// Findings for the const inputs that have changed.
  std::vector<Finding> check_inputs(const Problem& problem, std::uint64_t seed) const;
  void set_results_aside() const;
  /// Judges the results that were set aside by those now in the arrays. Throws ReferenceFailure if one of these is NaN.
  std::vector<Finding> compare(const Problem& problem, const Tolerance& tolerance, std::uint64_t seed) const;
  /// Judges the results in the arrays by `count` samples of each, and by as many more that look unwritten as the card
  /// finds, up to a quarter of that.
  std::vector<Finding> compare_samples(const Problem& problem, const Tolerance& tolerance, std::uint64_t seed,
                                       std::size_t count) const;
  /// Poisons all that could hold an answer: results, their copies, scratch and the reference's own memory.
  void wipe(const Problem& problem) const;

 private:
  void poison(MemoryRange range) const;

  BenchContext& bench_;
  Values values_;
  std::vector<MemoryRange> arguments_;
  std::map<std::size_t, Block> arrays_, aside_;  ///< by argument
};

}  // namespace gridmark::gpu
