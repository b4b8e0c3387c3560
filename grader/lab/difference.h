// How an array is compared with the expected values. `repro` exports this header too; see element_type.h.
#pragma once

#include <optional>

#include "lab/array.h"

namespace gridmark {

/// The errors that a rubric allows, as multiples of the oracle's `error_unit`.
struct Tolerance {
  static constexpr double kWidest = 1e15;
  double largest = 32, rms = 4;
};

/// The absolute errors allowed in one array: in any single element, and as the root mean square over all elements. Only
/// the part of an error that is beyond the slack counts.
struct Bounds {
  double largest = 0, rms = 0;
  Slack slack;
};

/// How one array differs from the expected values.
struct Difference {
  std::uint64_t wrong = 0;        ///< how many elements are NaN, or have more than the largest error allowed
  std::uint64_t first_index = 0;  ///< of the first wrong element, which the next four members describe
  Number actual = 0, expected = 0;
  std::optional<Number> starting;  ///< set if the array arrived filled
  bool poisoned = false;
  double sum_of_squares = 0;  ///< of the errors of all elements that were compared
  std::uint64_t compared = 0;
  bool is_of_samples = false;

  double rms_error() const { return compared == 0 ? 0 : std::sqrt(sum_of_squares / static_cast<double>(compared)); }
};

/// Calls `use` with the index and the error of each expected element. `expected` holds doubles, or else the same type
/// as `actual`.
template <class Use>
void for_each_error(const Array& actual, const Array& expected, Slack slack, Use use) {
  actual.visit([&, count = expected.size()](const auto* elements) {
    const auto against = [&](const auto* wanted) {
      for (std::size_t i = 0; i < count; ++i) use(i, slack.excess(elements[i], wanted[i]));
    };
    if (expected.type == actual.type) return against(reinterpret_cast<decltype(elements)>(expected.bytes.data()));
    against(reinterpret_cast<const double*>(expected.bytes.data()));
  });
}

/// `starting` may be empty.
inline Difference compare(const Array& actual, const Array& expected, const Array& starting, const Bounds& bounds) {
  Difference difference;
  difference.compared = expected.size();
  for_each_error(actual, expected, bounds.slack, [&](std::size_t index, double error) {
    difference.sum_of_squares += error * error;
    if (!(error <= bounds.largest) && difference.wrong++ == 0) difference.first_index = index;  // NaN fails
  });
  if (difference.wrong == 0) return difference;
  const std::size_t first = difference.first_index;
  difference.actual = actual[first];
  difference.expected = expected[first];
  if (!starting.bytes.empty()) difference.starting = starting[first];
  // In an integer, poison is a value like any other.
  difference.poisoned = !is_integer(actual.type) && actual.is_poison(first);
  return difference;
}

}  // namespace gridmark
