#include "judge/timing/device_arrays.h"

#include <cmath>

#include "lab/sampling.h"

namespace gridmark::gpu {
namespace {

/// The reference is allowed as much rounding error as the submission, and the two may err in opposite directions.
constexpr double kBothRoundings = 2;

RandomRange range_of(const Problem& problem, std::size_t argument, std::uint64_t seed) {
  return {seed, problem.first_position(argument), problem.elements(argument)};
}

}  // namespace

DeviceArrays::DeviceArrays(BenchContext& bench, const Problem& problem) : bench_(bench), values_(problem.values) {
  for (std::size_t i = 0; i < values_.size(); ++i) {
    const Argument& argument = problem.lab.arguments[i];
    if (argument.is_array()) arrays_.emplace(i, bench.pool.take(problem.bytes(i)));
    if (argument.is_result()) aside_.emplace(i, bench.pool.take(problem.bytes(i)));
    arguments_.push_back(argument.is_array() ? MemoryRange{arrays_.at(i).address(), problem.bytes(i)}
                                             : scalar_argument(problem, i));
  }
}

void DeviceArrays::poison(MemoryRange range) const { bench_.driver.fill(range.base, kPoison, range.bytes, nullptr); }

void DeviceArrays::prepare(const Problem& problem, std::uint64_t seed) const {
  for (const auto& [i, block] : arrays_) {
    const Argument& argument = problem.lab.arguments[i];
    if (argument.is_filled()) {
      bench_.harness.fill(block.address(), argument.type, range_of(problem, i, seed));
    } else {
      poison(arguments_[i]);
    }
  }
  bench_.driver.synchronize();
}

std::vector<Finding> DeviceArrays::check_inputs(const Problem& problem, std::uint64_t seed) const {
  std::vector<Finding> findings;
  for (const auto& [i, block] : arrays_) {
    const Argument& argument = problem.lab.arguments[i];
    if (argument.role != Role::input) continue;
    const Difference difference =
        bench_.harness.compare(block.address(), 0, argument.type, range_of(problem, i, seed), 0);
    if (auto finding = judge_difference(problem, i, difference, {})) findings.push_back(std::move(*finding));
  }
  return findings;
}

void DeviceArrays::set_results_aside() const {
  for (const auto& [i, block] : aside_)
    bench_.driver.copy(block.address(), arguments_[i].base, arguments_[i].bytes, nullptr);
}

std::vector<Finding> DeviceArrays::compare(const Problem& problem, const Tolerance& tolerance,
                                           std::uint64_t seed) const {
  std::vector<Finding> findings;
  for (const auto& [i, block] : aside_) {
    const Argument& argument = problem.lab.arguments[i];
    const RandomRange range = range_of(problem, i, seed);
    const Bounds bounds =
        bounds_for(problem, i, {kBothRoundings * tolerance.largest, kBothRoundings * tolerance.rms}, {});
    Difference difference =
        bench_.harness.compare(block.address(), arguments_[i].base, argument.type, range, bounds.largest);
    if (!std::isfinite(difference.expected)) throw ReferenceFailure("leaves NaN or infinity in " + argument.name);
    if (argument.is_filled()) difference.starting = random_value(argument.type, range, difference.first_index);
    if (auto finding = judge_difference(problem, i, difference, bounds)) findings.push_back(std::move(*finding));
  }
  return findings;
}

std::vector<Finding> DeviceArrays::compare_samples(const Problem& problem, const Tolerance& tolerance,
                                                   std::uint64_t seed, std::size_t count) const {
  std::vector<Finding> findings;
  for (const auto& [i, block] : arrays_) {
    const Argument& argument = problem.lab.arguments[i];
    if (!argument.is_result()) continue;
    const Address array = block.address();
    std::vector<std::uint64_t> places = sample_places(extents_of(argument, values_), count, seed);
    for (const std::uint64_t suspect : bench_.harness.suspects(array, argument.type, range_of(problem, i, seed),
                                                               argument.is_filled(), count / 4 + 1)) {
      places.push_back(suspect);
    }
    // Comparing the array with itself finds NaN and infinity. The suspects can miss a single one, since a border that
    // rightly keeps its values looks unwritten too.
    const Difference unnumbered = bench_.harness.compare(array, array, argument.type, range_of(problem, i, seed), 0);
    if (unnumbered.wrong > 0) places.push_back(unnumbered.first_index);
    const auto read = [&](std::uint64_t index, std::span<std::byte> element) {
      bench_.harness.read(element, array + index * element.size());
    };
    if (auto finding = judge_samples(problem, i, std::move(places), read, tolerance, seed))
      findings.push_back(std::move(*finding));
  }
  return findings;
}

void DeviceArrays::wipe(const Problem& problem) const {
  for (const auto& [i, block] : arrays_) {
    if (problem.lab.arguments[i].role != Role::input) poison(arguments_[i]);
  }
  for (const auto& [i, block] : aside_) poison({block.address(), arguments_[i].bytes});
  if (reference) reference->device().rewind();
}

}  // namespace gridmark::gpu
