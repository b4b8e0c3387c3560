#pragma once

#include "cuda/server/device.h"
#include "evidence/finding.h"
#include "lab/problem.h"

namespace gridmark {

/// One set of inputs, and what the oracle makes of them.
struct Expectation {
  Expectation(const Problem& problem, std::uint64_t seed)
      : starting(problem.starting_values(seed)), expected(problem.solve(starting)) {}

  Arrays starting, expected;

  /// Whether a function that does nothing would be right.
  bool is_trivial(const Lab& lab) const;
};

/// A problem's arrays on a device. They start poisoned.
class CaseArrays {
 public:
  CaseArrays(Device& device, const Problem& problem);

  /// As the lab's function gets them: an array, or a scalar's bits with no bytes.
  const std::vector<MemoryRange>& arguments() const { return arguments_; }

  /// Fills the arrays that arrive filled.
  void load(const Arrays& starting);
  std::vector<std::byte> contents(std::size_t argument);
  /// Compares every result with the oracle's, and every input with what it was.
  std::vector<Finding> compare(const Expectation& expectation, const Tolerance& tolerance);

 private:
  Device& device_;
  const Problem& problem_;
  std::vector<MemoryRange> arguments_;
};

/// Whether findings from `CaseArrays::judge` leave the results right. A changed input does.
bool results_right(const std::vector<Finding>& comparison);

}  // namespace gridmark
