// Turns the differences between arrays and their expected values into findings.
#pragma once

#include <optional>
#include <string>

#include "evidence/finding.h"
#include "lab/problem.h"

namespace gridmark {

constexpr std::string_view kCheckersHelp = "the lab's own checker says so; see what the lab's text asks of the result";

/// One set of inputs, and the right results for them.
struct Expectation {
  /// The results are the oracle's.
  Expectation(const Problem& problem, std::uint64_t seed);
  /// The results are for the caller to fill in.
  Expectation(const Problem& problem, const Inputs& inputs);

  double magnitude = 1;
  Arrays starting, expected;

  /// Whether a function that does nothing would be right.
  bool is_trivial(const Problem& problem) const;
};

/// A wrong-result or input-modified finding, if the difference exceeds its bounds.
std::optional<Finding> judge_difference(const Problem& problem, std::size_t argument, const Difference& difference,
                                        const Bounds& bounds);

/// For each element of an array, whether it is known to hold no value. It may be empty.
using Unwritten = std::vector<bool>;

/// Findings for the results that are wrong and the inputs that have changed. An array that is empty in `actual` is not
/// compared. `unwritten` is by argument, and may be empty too.
std::vector<Finding> judge_arrays(const Problem& problem, const Expectation& expectation, const Arrays& actual,
                                  const std::function<Bounds(std::size_t)>& bounds_of,
                                  const std::vector<Unwritten>& unwritten = {});

}  // namespace gridmark
