#include "lab/comparison.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace gridmark {
namespace {

constexpr const char* kPrecisionHelp =
    "keep every step in the lab's own precision, and check the number of steps or terms";

/// Returns what happened to the first wrong element, and the help for it.
std::pair<std::string, const char*> describe_first_wrong(const Difference& d, ElementType type, double largest) {
  const std::string actual = value_text(d.actual, type), expected = value_text(d.expected, type);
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

std::string value_text(double value, ElementType type) {
  return type == ElementType::float32 ? fmt::format("{}", static_cast<float>(value)) : fmt::format("{}", value);
}

std::optional<Finding> judge_difference(const Problem& problem, std::size_t argument, const Difference& difference,
                                        Bounds bounds) {
  const Argument& array = problem.lab.arguments[argument];
  const std::uint64_t elements = problem.elements(argument);
  Finding finding{
      .kind = FindingKind::wrong_result, .subject = array.name, .count = std::max<std::uint64_t>(difference.wrong, 1)};
  if (difference.wrong == 0) {
    const double rms = difference.rms_error(elements);
    if (rms <= bounds.rms) return std::nullopt;
    finding.message =
        fmt::format("{} is close, but its RMS error of {:.2g} is more than the {:.2g} that rounding explains",
                    array.name, rms, bounds.rms);
    finding.help = kPrecisionHelp;
    return finding;
  }
  const std::string element = element_name(array.name, extents_of(array, problem.values), difference.first_index);
  if (array.role == Role::input) {
    finding.kind = FindingKind::input_modified;
    finding.message = fmt::format("{} is a const input, but changed from {} to {} ({} of {} changed)", element,
                                  value_text(difference.expected, array.type),
                                  value_text(difference.actual, array.type), difference.wrong, elements);
    finding.help = "write only to the outputs; a cast that drops const hides this from the compiler";
    return finding;
  }
  const auto [what, help] = describe_first_wrong(difference, array.type, bounds.largest);
  const std::string compared =
      difference.samples != 0 ? fmt::format("{} samples", difference.samples) : std::to_string(elements);
  finding.message = fmt::format("{} {} ({} of {} wrong)", element, what, difference.wrong, compared);
  finding.help = help;
  return finding;
}

}  // namespace gridmark
