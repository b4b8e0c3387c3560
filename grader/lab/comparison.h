// Turns the difference between an array and its expected values into a finding.
#pragma once

#include <optional>
#include <string>

#include "evidence/finding.h"
#include "lab/problem.h"

namespace gridmark {

/// A wrong-result or input-modified finding, if the difference exceeds its bounds.
std::optional<Finding> judge_difference(const Problem& problem, std::size_t argument, const Difference& difference,
                                        Bounds bounds);

/// Prints a value with the fewest digits that identify it in `type`.
std::string value_text(double value, ElementType type);

}  // namespace gridmark
