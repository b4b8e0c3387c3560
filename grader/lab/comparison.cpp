#include "lab/comparison.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "lab/type_names.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr const char* kPrecisionHelp =
    "keep every step in the lab's own precision, and check the number of steps or terms";

/// Returns what happened to the first wrong element, and the help for it.
std::pair<std::string, const char*> describe_first_wrong(const Difference& d, ElementType type, double largest) {
  const std::string actual = value_text(d.actual, type), expected = value_text(d.expected, type);
  if (actual == expected && !d.poisoned) {
    return {fmt::format("is {}, and should be {}", actual, value_text(d.expected, ElementType::float64)),
            "no value of this type is nearer, so the lab's tolerance is too tight; tell the staff"};
  }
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

/// Poison is a valid integer, so one that nothing wrote may equal the expected value by chance.
void count_unwritten(const Unwritten& unwritten, bool is_in_order, Difference& difference) {
  if (unwritten.empty()) return;
  const auto end = unwritten.begin() + static_cast<std::ptrdiff_t>(difference.compared);
  const auto first = std::find(unwritten.begin(), end, true);
  if (first == end) return;
  if (difference.wrong > 0 && is_in_order) {
    difference.poisoned = unwritten[difference.first_index];
    return;
  }
  difference = {.wrong = static_cast<std::uint64_t>(std::count(first, end, true)),
                .first_index = static_cast<std::uint64_t>(first - unwritten.begin()),
                .poisoned = true,
                .compared = difference.compared};
}

void require_finite(const Problem& problem, std::size_t argument, const Arrays& expected, const Bounds& bounds) {
  const Array& array = expected[argument];
  const bool is_finite = array.visit([count = problem.compared_count(argument, expected)](const auto* elements) {
    return std::all_of(elements, elements + count,
                       [](auto value) { return std::isfinite(static_cast<double>(value)); });
  });
  if (is_finite && std::isfinite(bounds.largest)) return;
  throw SetupError(
      fmt::format("at {}, the oracle of {} gives NaN or infinity for {} or its error, so nothing could be "
                  "right; check the oracle and the case's numbers",
                  problem.function.size_name(problem.values), problem.lab.id, problem.arguments[argument].name));
}

Finding checkers_finding(const Problem& problem, const std::string& complaint) {
  const auto checked = std::ranges::find(problem.arguments, Matching::Method::checker,
                                         [](const Argument& argument) { return argument.matching.method; });
  return {.kind = FindingKind::wrong_result,
          .subject = (checked != problem.arguments.end() ? *checked : problem.function.first_result()).name,
          .message = printable(complaint),
          .help = std::string(kCheckersHelp)};
}

}  // namespace

Expectation::Expectation(const Problem& problem, std::uint64_t seed) : Expectation(problem, problem.inputs(seed)) {
  expected = problem.solve(std::move(expected), magnitude);
}

Expectation::Expectation(const Problem& problem, const Inputs& inputs)
    : magnitude(inputs.magnitude), starting(problem.starting_values(inputs)), expected(starting) {}

bool Expectation::is_trivial(const Problem& problem) const {
  if (std::ranges::count(problem.arguments, Role::output, &Argument::role) > 0) return false;
  for (std::size_t i = 0; i < starting.size(); ++i) {
    if (problem.arguments[i].role == Role::inout && problem.difference(i, starting[i], expected, {}, {}).wrong > 0)
      return false;
  }
  return !problem.complaint(starting, expected, starting, magnitude);
}

std::vector<Finding> judge_arrays(const Problem& problem, const Expectation& expectation, const Arrays& actual,
                                  const std::function<Bounds(std::size_t)>& bounds_of,
                                  const std::vector<Unwritten>& unwritten) {
  const auto& [magnitude, starting, expected] = expectation;
  std::vector<Finding> findings;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    if (actual[i].bytes.empty()) continue;
    const Bounds bounds = bounds_of(i);
    require_finite(problem, i, expected, bounds);
    Difference difference = problem.difference(i, actual[i], expected, starting[i], bounds);
    if (i < unwritten.size())
      count_unwritten(unwritten[i], problem.arguments[i].matching.method == Matching::Method::in_order, difference);
    if (auto finding = judge_difference(problem, i, difference, bounds)) findings.push_back(std::move(*finding));
  }
  if (has_kind(findings, FindingKind::wrong_result)) return findings;
  if (const auto complaint = problem.complaint(starting, expected, actual, magnitude))
    findings.push_back(checkers_finding(problem, *complaint));
  return findings;
}

std::optional<Finding> judge_difference(const Problem& problem, std::size_t argument, const Difference& difference,
                                        const Bounds& bounds) {
  const Argument& array = problem.arguments[argument];
  const std::string name = array.memory == Memory::returned ? element_name(array.name, {}, 0) : array.name;
  Finding finding{
      .kind = FindingKind::wrong_result, .subject = array.name, .count = std::max<std::uint64_t>(difference.wrong, 1)};
  if (difference.wrong == 0) {
    const double rms = difference.rms_error();
    if (rms <= bounds.rms) return std::nullopt;
    finding.message =
        fmt::format("{} is close, but its RMS error of {:.2g} is more than the {:.2g} that rounding explains", name,
                    rms, bounds.rms);
    finding.help = kPrecisionHelp;
    return finding;
  }
  const std::string element = element_name(array.name, extents_of(array, problem.values), difference.first_index);
  if (array.role == Role::input) {
    finding.kind = FindingKind::input_modified;
    finding.message = fmt::format("{} is a const input, but changed from {} to {} ({} of {} changed)", element,
                                  value_text(difference.expected, array.type),
                                  value_text(difference.actual, array.type), difference.wrong, difference.compared);
    finding.help = "write only to the outputs; a cast that drops const hides this from the compiler";
    return finding;
  }
  if (array.matching.method == Matching::Method::any_order && !difference.poisoned) {
    finding.message = fmt::format(
        "{} holds other values than it should, in whatever order: sorted, its element {} is {}, and should be {}", name,
        difference.first_index, value_text(difference.actual, array.type), value_text(difference.expected, array.type));
    finding.help = "look for a value that is lost or stored twice, as when two threads take the same place";
    return finding;
  }
  const auto [what, help] = describe_first_wrong(difference, array.type, bounds.largest);
  finding.message = element + " " + what;
  finding.help = help;
  if (array.memory == Memory::returned) {
    finding.help = "check that the host reads the value only after the kernels, and from where they left it";
    return finding;
  }
  finding.message += fmt::format(" ({} of {}{} wrong)", difference.wrong, difference.compared,
                                 difference.is_of_samples ? " samples" : "");
  return finding;
}

}  // namespace gridmark
