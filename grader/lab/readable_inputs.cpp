#include "lab/readable_inputs.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <string>

#include "lab/comparison.h"
#include "lab/type_names.h"
#include "support/errors.h"

namespace gridmark {
namespace {

constexpr double kLargestPosition = 9999999;

/// For "a[3][14]" of the second array in a lab, 2314.
std::vector<double> position_values(const std::vector<std::uint64_t>& extents, std::uint64_t count, int array_number) {
  std::vector<double> numbers(count);
  for (std::uint64_t index = 0; index < count; ++index) {
    double scale = 1;
    for (std::uint64_t axis = extents.size(), rest = index; axis-- > 0; rest /= extents[axis]) {
      numbers[index] += static_cast<double>(rest % extents[axis]) * scale;
      scale *= std::pow(10, std::to_string(extents[axis] - 1).size());
    }
    numbers[index] += array_number * scale;
  }
  return numbers;
}

std::vector<double> digit_values(std::uint64_t count, int array_number, bool is_sorted) {
  std::vector<double> numbers(count);
  for (std::uint64_t index = 0; index < count; ++index)
    numbers[index] = static_cast<double>(1 + mix_bits(mix_bits(array_number) + index) % 9);
  if (is_sorted) std::ranges::sort(numbers);
  return numbers;
}

bool can_hold(const Argument& array, const Values& values, const std::vector<double>& numbers) {
  const Filling& filling = array.filling;
  const bool has_range = filling.distribution != Distribution::standard;
  const double low = has_range ? filling.range.low.at(values) : 0;
  const double high = std::min(has_range ? filling.range.high.at(values) : kLargestPosition, kLargestPosition);
  return std::ranges::all_of(numbers, [&](double number) {
    return number >= low && number <= high && rounded_to(array.type, number) == number;
  });
}

std::optional<std::vector<double>> readable_values(const Argument& array, const Values& values, InputStyle style,
                                                   int array_number) {
  const Distribution distribution = array.filling.distribution;
  if (array.filling.origin != Filling::Origin::random || distribution == Distribution::normal ||
      distribution == Distribution::skewed)
    return std::nullopt;
  // Integers in a range are whole numbers already, and may be indexes, or be meant to have both signs.
  if (is_integer(array.type) && distribution != Distribution::standard) return std::nullopt;
  const std::uint64_t count = element_count(array, values);
  if (style == InputStyle::positions) {
    std::vector<double> numbers = position_values(extents_of(array, values), count, array_number);
    if (can_hold(array, values, numbers)) return numbers;
  }
  std::vector<double> numbers = digit_values(count, array_number, distribution == Distribution::sorted);
  return can_hold(array, values, numbers) ? std::optional(std::move(numbers)) : std::nullopt;
}

/// A lab's tolerances are set for inputs of both signs, whose sums stay small. Readable ones are all positive.
double readable_slack(ElementType type) {
  if (is_integer(type)) return 0;
  return type == ElementType::float64 ? 0x1p-44 : type == ElementType::float32 ? 0x1p-17 : 0x1p-7;
}

/// How many elements of the results a function that did nothing, or wrote zeros, would get wrong. Nothing if a result
/// does not fit its type.
std::optional<std::uint64_t> telling_elements(const Problem& problem, std::uint64_t seed) {
  const Expectation expectation(problem, seed);
  std::uint64_t count = 0;
  for (std::size_t i = 0; i < problem.arguments.size(); ++i) {
    const Argument& array = problem.arguments[i];
    const auto [least, most] = limits_of(array.type);
    for (std::size_t index = 0; array.is_result() && index < expectation.expected[i].size(); ++index) {
      const Number value = expectation.expected[i][index];
      const bool is_exact = expectation.expected[i].type == array.type && is_integer(array.type);
      if (!is_exact && !(value >= least && value <= most)) return std::nullopt;
      const Number idle = array.is_filled() ? expectation.starting[i][index] : 0;
      count += std::fabs(value - idle) > 1e-6 * expectation.magnitude ? 1 : 0;
    }
  }
  return count;
}

}  // namespace

std::vector<Argument> with_input_style(std::vector<Argument> arguments, Values values, InputStyle style) {
  if (style == InputStyle::random) return arguments;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (arguments[i].derived) values[i] = rounded_to(arguments[i].type, arguments[i].derived->at(values));
  }
  int array_number = 1;
  for (Argument& array : arguments) {
    array.matching.slack.relative =
        std::max(array.matching.slack.relative, array.is_result() ? readable_slack(array.type) : 0);
    const auto numbers = array.is_filled() ? readable_values(array, values, style, array_number) : std::nullopt;
    if (!numbers) continue;
    ++array_number;
    array.filling.origin = Filling::Origin::given;
    array.filling.read_file = [stored = std::make_shared<const Array>(Array::of(array.type, *numbers))] {
      return stored;
    };
  }
  return arguments;
}

InputStyle readable_style(const Lab& lab, const OracleLibrary& oracle, Case c, std::uint64_t seed) {
  const auto telling_in = [&](InputStyle style) {
    c.inputs = style;
    return telling_elements(Problem(lab, oracle, c, c.sim_values), seed);
  };
  const std::optional<std::uint64_t> positions = telling_in(InputStyle::positions),
                                     digits = telling_in(InputStyle::digits);
  if (positions && *positions * 10 >= digits.value_or(0) * 9) return InputStyle::positions;
  if (digits) return InputStyle::digits;
  throw SetupError(
      "on whole numbers this lab's results do not fit their type; leave out --readable, or give a smaller size");
}

}  // namespace gridmark
