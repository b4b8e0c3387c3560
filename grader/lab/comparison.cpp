#include "lab/comparison.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace gridmark {
namespace {

constexpr const char* kPrecisionHelp =
    "keep every step in the lab's own precision, and check the number of steps or terms";

std::string element_name(const Argument& array, const Values& values, std::uint64_t index) {
  std::vector<std::uint64_t> indices = extents_of(array, values);
  for (std::size_t axis = indices.size(); axis-- > 0;) index /= std::exchange(indices[axis], index % indices[axis]);
  return fmt::format("{}[{}]", array.name, fmt::join(indices, "]["));
}

std::string shown(double value, ElementType type) {
  return type == ElementType::float32 ? fmt::format("{}", static_cast<float>(value)) : fmt::format("{}", value);
}

/// What happened to the first wrong element, and where to look.
std::pair<std::string, const char*> describe_first_wrong(const Difference& d, ElementType type, double largest) {
  const std::string actual = shown(d.actual, type), expected = shown(d.expected, type);
  const char* coverage =
      "check that the grid covers every element, that its size is rounded up, and that the result ends up in this "
      "array";
  if (d.poisoned && !d.starting) return {"was never written, or is a copy of memory that was not", coverage};
  if (d.starting == d.expected) {
    return {fmt::format("must keep its value {}, but is {}", expected, actual),
            "update only the interior, and give every buffer that you swap in the same border"};
  }
  if (d.starting == d.actual)
    return {fmt::format("still has its starting value {}, and should be {}", actual, expected), coverage};
  if (std::isnan(d.actual))
    return {"is NaN, and should be " + expected,
            "memory that nothing wrote reads as NaN here: look for a read of an output, of scratch or of an unfilled "
            "tile slot"};
  return {fmt::format("is {}, and should be {}", actual, expected),
          std::fabs(d.actual - d.expected) < 1000 * largest
              ? kPrecisionHelp
              : "work this element out by hand, and see which values your kernel reads for it"};
}

}  // namespace

bool is_poison(std::span<const std::byte> array, std::size_t index, ElementType type) {
  return std::ranges::all_of(array.subspan(index * bytes_of(type), bytes_of(type)),
                             [](std::byte b) { return b == ~std::byte{}; });
}

Bounds bounds_for(const Problem& problem, std::size_t argument, const Tolerance& tolerance, const Arrays& starting) {
  const double unit = problem.lab.arguments[argument].is_result() ? problem.error_unit(argument, starting) : 0;
  return {tolerance.largest * unit, tolerance.rms * unit};
}

Difference compare(std::span<const std::byte> actual, ElementType type, std::span<const double> expected,
                   std::span<const double> starting, double largest) {
  Difference difference;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const double value = decode(actual, i, type), error = std::fabs(value - expected[i]);
    difference.sum_of_squares += error * error;
    if (error <= largest || ++difference.wrong > 1) continue;  // NaN fails the comparison
    difference.first_index = i;
    difference.actual = value;
    difference.expected = expected[i];
    if (!starting.empty()) difference.starting = starting[i];
    difference.poisoned = is_poison(actual, i, type);
  }
  return difference;
}

std::optional<Finding> judge_difference(const Problem& problem, std::size_t argument, const Difference& difference,
                                        Bounds bounds) {
  const Argument& array = problem.lab.arguments[argument];
  const std::uint64_t elements = problem.elements(argument);
  Finding finding{
      .kind = FindingKind::wrong_result, .subject = array.name, .count = std::max<std::uint64_t>(difference.wrong, 1)};
  if (difference.wrong == 0) {
    const double rms = std::sqrt(difference.sum_of_squares / static_cast<double>(elements));
    if (rms <= bounds.rms) return std::nullopt;
    finding.message =
        fmt::format("{} is close, but its RMS error of {:.2g} is more than the {:.2g} that rounding explains",
                    array.name, rms, bounds.rms);
    finding.help = kPrecisionHelp;
    return finding;
  }
  const std::string element = element_name(array, problem.values, difference.first_index);
  if (array.role == Role::input) {
    finding.kind = FindingKind::input_modified;
    finding.message = fmt::format("{} is a const input, but changed from {} to {} ({} of {} changed)", element,
                                  shown(difference.expected, array.type), shown(difference.actual, array.type),
                                  difference.wrong, elements);
    finding.help = "write only to the outputs; a cast that drops const hides this from the compiler";
    return finding;
  }
  const auto [what, help] = describe_first_wrong(difference, array.type, bounds.largest);
  finding.message = fmt::format("{} {} ({} of {} wrong)", element, what, difference.wrong, elements);
  finding.help = help;
  return finding;
}

}  // namespace gridmark
