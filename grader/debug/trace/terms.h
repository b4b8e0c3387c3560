// Finds what the right value of one element is made of, by changing inputs and asking the lab's oracle again. That
// needs nothing of an oracle but `solve` or `sample`, and never the reference. Ranges of an array are changed together
// and then halved, so the work grows with the number of terms and not with the size of the arrays.
#pragma once

#include <optional>
#include <vector>

#include "lab/problem.h"

namespace gridmark {

/// An element of one of the lab's arrays, by its flat index.
struct ArrayElement {
  std::size_t argument;
  std::uint64_t index;

  bool operator==(const ArrayElement&) const = default;
};

/// An input element, with its starting value.
struct InputValue {
  ArrayElement element;
  Number value;
};

struct Term {
  InputValue input;
  Number weight;
  std::optional<InputValue> factor;  ///< set if the weight is this other input, as in a matrix product
};

struct Terms {
  Number value = 0;
  /// The value is the sum of these and of `rest`, which does not change with any of them.
  std::vector<Term> sum;
  Number rest = 0;
  bool wraps = false;              ///< the sum is taken modulo the range of an integer type
  std::vector<InputValue> others;  ///< it changes with these too, and no weight says how
  /// Arrays such as a sparse matrix's indexes cannot be changed without making the input invalid. These are the
  /// elements of them that the oracle's `sample` reads. An oracle without that leaves them `unexamined`.
  std::vector<InputValue> read;
  std::vector<std::size_t> unexamined;
  bool has_skipped_ranges = false;  ///< elements were ruled out in groups, so `others` may lack some
  bool is_complete = true;          ///< if not, the search was too much work, and all that it found is in `others`
};

/// `result` must be in an array that is compared in order. Nothing if the oracle would take too long.
std::optional<Terms> find_terms(const Problem& problem, const Inputs& inputs, ArrayElement result);

}  // namespace gridmark
