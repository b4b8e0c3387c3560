#include "judge/case/case_arrays.h"

#include <algorithm>
#include <cstring>

namespace gridmark {
namespace {

/// Nothing knows which bytes of the host's memory were written. So an integer result there starts as this, which unlike
/// poison is seldom the right value.
constexpr std::byte kUnlikelyByte{0xa5};

}  // namespace

MemoryRange scalar_argument(const Problem& problem, std::size_t argument) {
  const Array value = Array::of(problem.arguments[argument].type, &problem.values[argument], 1);
  MemoryRange range{};
  std::memcpy(&range.base, value.bytes.data(), value.bytes.size());
  return range;
}

std::vector<MemoryRange> allocate_arguments(Device& device, const Problem& problem) {
  std::vector<MemoryRange> arguments;
  for (std::size_t i = 0; i < problem.values.size(); ++i) {
    const Argument& argument = problem.arguments[i];
    const ArrayLabel label{argument.name, bytes_of(argument.type), extents_of(argument, problem.values),
                           argument.role == Role::input && !argument.is_on_host()};
    arguments.push_back(argument.is_array() ? MemoryRange{device.allocate(problem.bytes(i), label), problem.bytes(i)}
                                            : scalar_argument(problem, i));
  }
  return arguments;
}

OracleArrays::OracleArrays(Device& device, const Rubric& rubric, const Case& c, const Problem& problem,
                           const Expectation& first)
    : problem(problem),
      device_(device),
      tolerance_(rubric.tolerance),
      replay_seed_(case_seed(rubric.seed, c.name, 1)),
      first_(first),
      arguments_(allocate_arguments(device, problem)) {}

void OracleArrays::upload(const Expectation& expectation) {
  loaded_ = &expectation;
  for (std::size_t i = 0; i < arguments_.size(); ++i) {
    const Argument& argument = problem.arguments[i];
    if (argument.is_filled()) {
      device_.upload(arguments_[i].base, expectation.starting[i].bytes);
    } else if (argument.is_on_host()) {
      device_.upload(arguments_[i].base,
                     std::vector(arguments_[i].bytes, is_integer(argument.type) ? kUnlikelyByte : kPoisonByte));
    }
  }
  device_.synchronize();
}

void OracleArrays::load() { upload(first_); }

bool OracleArrays::load_others() {
  const Expectation& others = others_ ? *others_ : others_.emplace(problem, replay_seed_);
  for (std::size_t i = 0; i < arguments_.size(); ++i) {
    if (problem.arguments[i].is_filled() && others.starting[i].bytes == first_.starting[i].bytes) return false;
  }
  upload(others);
  return true;
}

Array OracleArrays::contents(std::size_t argument) {
  Array array(problem.arguments[argument].type, problem.elements(argument));
  device_.download(array.bytes, arguments_[argument].base);
  return array;
}

Unwritten OracleArrays::unwritten(std::size_t argument) {
  const Argument& array = problem.arguments[argument];
  if (array.role != Role::output || !is_integer(array.type)) return {};
  return device_.unwritten_elements(arguments_[argument], bytes_of(array.type));
}

std::vector<Finding> OracleArrays::compare() {
  Arrays actual(arguments_.size());
  std::vector<Unwritten> gaps(arguments_.size());
  for (std::size_t i = 0; i < arguments_.size(); ++i) {
    if (problem.arguments[i].is_filled() || problem.arguments[i].is_result()) actual[i] = contents(i);
    gaps[i] = unwritten(i);
  }
  const auto bounds_of = [&](std::size_t i) { return problem.bounds(i, tolerance_, expectation().magnitude); };
  return judge_arrays(problem, expectation(), actual, bounds_of, gaps);
}

}  // namespace gridmark
