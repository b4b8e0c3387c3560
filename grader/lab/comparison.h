#pragma once

#include <optional>

#include "evidence/finding.h"
#include "lab/problem.h"

namespace gridmark {

/// How one array differs from what it should be. The host and the GPU both fill one in.
struct Difference {
  std::uint64_t wrong = 0;        ///< elements past the largest error allowed, or NaN
  std::uint64_t first_index = 0;  ///< the rest describes the first of them
  double actual = 0, expected = 0;
  std::optional<double> starting;  ///< if the array arrived filled
  bool poisoned = false;
  double sum_of_squares = 0;  ///< of all errors
};

/// The errors allowed in one array.
struct Bounds {
  double largest = 0, rms = 0;
};

/// Whether an element still has the bits that outputs and scratch arrive with.
bool is_poison(std::span<const std::byte> array, std::size_t index, ElementType type);

/// Exact for an input.
Bounds bounds_for(const Problem& problem, std::size_t argument, const Tolerance& tolerance, const Arrays& starting);

/// `starting` is empty for an array that arrived poisoned.
Difference compare(std::span<const std::byte> actual, ElementType type, std::span<const double> expected,
                   std::span<const double> starting, double largest);

/// A wrong-result or input-modified finding, if the difference is past its bounds.
std::optional<Finding> judge_difference(const Problem& problem, std::size_t argument, const Difference& difference,
                                        Bounds bounds);

}  // namespace gridmark
