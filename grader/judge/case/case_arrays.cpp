#include "judge/case/case_arrays.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "lab/comparison.h"
#include "support/errors.h"

namespace gridmark {
namespace {

bool is_finite(double value) { return std::isfinite(value); }

}  // namespace

bool Expectation::is_trivial(const Lab& lab) const {
  for (std::size_t i = 0; i < lab.arguments.size(); ++i) {
    const Role role = lab.arguments[i].role;
    if (role == Role::output || (role == Role::inout && starting[i] != expected[i])) return false;
  }
  return true;
}

CaseArrays::CaseArrays(Device& device, const Problem& problem) : device_(device), problem_(problem) {
  for (std::size_t i = 0; i < problem.values.size(); ++i) {
    const Argument& argument = problem.lab.arguments[i];
    MemoryRange& range = arguments_.emplace_back();
    if (argument.is_array()) {
      range.bytes = problem.bytes(i);
      range.base = device.allocate(range.bytes, {argument.name, bytes_of(argument.type),
                                                 extents_of(argument, problem.values), argument.role == Role::input});
    } else {
      const std::vector<std::byte> bits = encode({&problem.values[i], 1}, argument.type);
      std::memcpy(&range.base, bits.data(), bits.size());
    }
  }
}

void CaseArrays::load(const Arrays& starting) {
  for (std::size_t i = 0; i < arguments_.size(); ++i) {
    const Argument& argument = problem_.lab.arguments[i];
    if (argument.is_filled()) device_.upload(arguments_[i].base, encode(starting[i], argument.type));
  }
  device_.synchronize();
}

std::vector<std::byte> CaseArrays::contents(std::size_t argument) {
  std::vector<std::byte> bytes(arguments_[argument].bytes);
  device_.download(bytes, arguments_[argument].base);
  return bytes;
}

std::vector<Finding> CaseArrays::compare(const Expectation& expectation, const Tolerance& tolerance) {
  std::vector<Finding> findings;
  for (std::size_t i = 0; i < arguments_.size(); ++i) {
    const Argument& argument = problem_.lab.arguments[i];
    if (!argument.is_filled() && !argument.is_result()) continue;
    const std::vector<std::byte> actual = contents(i);
    const Bounds bounds = bounds_for(problem_, i, tolerance, expectation.starting);
    if (!std::isfinite(bounds.largest) || !std::ranges::all_of(expectation.expected[i], is_finite)) {
      throw SetupError(
          fmt::format("at {}, the oracle of {} gives NaN or infinity for {} or its error, so nothing could be right; "
                      "check the oracle and the case's numbers",
                      problem_.lab.size_name(problem_.values), problem_.lab.id, argument.name));
    }
    const auto starting = argument.is_filled() ? std::span(expectation.starting[i]) : std::span<const double>();
    const Difference difference =
        gridmark::compare(actual, argument.type, expectation.expected[i], starting, bounds.largest);
    if (auto finding = judge_difference(problem_, i, difference, bounds)) findings.push_back(std::move(*finding));
  }
  return findings;
}

bool results_right(const std::vector<Finding>& comparison) {
  return std::ranges::count(comparison, FindingKind::wrong_result, &Finding::kind) == 0;
}

}  // namespace gridmark
