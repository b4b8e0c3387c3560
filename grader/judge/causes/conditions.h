#pragma once

#include "judge/causes/evaluator.h"

namespace gridmark::causes {

/// A comparison that guards some code.
struct Condition {
  Polynomial margin;  ///< at least 0 where the comparison is as the code needs it
  const Node* comparison = nullptr;
  /// The `&&` or `||` that lets the code run even when this comparison is not so. Null if it always holds there.
  const Node* alternative = nullptr;
};

/// The comparisons in the branches and loops around `place`, and in the early exits before it.
std::vector<Condition> conditions_at(const Evaluator& values, const Node& place);

/// How far some conditions let a value go, in one direction.
struct Bound {
  Polynomial limit;
  const Condition* condition = nullptr;
};

/// The limits that the conditions set on `value`, in terms of the lab's arguments alone.
std::vector<Bound> upper_bounds(const std::vector<Condition>& conditions, const Polynomial& value);
std::vector<Bound> lower_bounds(const std::vector<Condition>& conditions, const Polynomial& value);

/// A `for` loop whose counter goes up by a fixed step.
struct CountedLoop {
  const Node* loop = nullptr;
  const Node* counter = nullptr;  ///< its declarator
  Polynomial first, step;
};

std::optional<CountedLoop> counted_loop(const Evaluator& values, const Node& counter);

/// The least and the greatest that a value of threadIdx and counters can be at a place, as far as that is known.
struct Interval {
  std::optional<std::int64_t> low, high;
};

Interval range_at(const Evaluator& values, const Polynomial& value, const Node& place);

/// The value, with a number for each axis of threadIdx that has only one at that place, as under `threadIdx.x == 0`.
Polynomial at_fixed_threads(const Evaluator& values, Polynomial value, const Node& place);

/// The statement that leaves, if `branch` is an `if` that always does and has no `else`.
const Node* early_exit(const Node& branch);

}  // namespace gridmark::causes
