#include "judge/timing/device_arrays.h"

#include <algorithm>
#include <cmath>

#include "lab/sampling.h"

namespace gridmark::gpu {
namespace {

/// The reference is allowed as much rounding error as the submission, and the two may err in opposite directions.
constexpr double kBothRoundings = 2;

}  // namespace

DeviceArrays::DeviceArrays(BenchContext& bench, const Problem& problem, std::uint64_t first_seed)
    : bench_(bench), values_(problem.values), first_inputs_(problem.inputs(first_seed)) {
  for (std::size_t i = 0; i < values_.size(); ++i) {
    const Argument& argument = problem.arguments[i];
    if (argument.is_array()) arrays_.emplace(i, bench.pool.take(problem.bytes(i)));
    if (argument.is_result()) aside_.emplace(i, bench.pool.take(problem.bytes(i)));
    if (const std::shared_ptr<const Array>& stored = first_inputs_.arrays[i].stored) {
      const Block& block = stored_.emplace(i, bench.pool.take(problem.bytes(i))).first->second;
      bench.driver.upload(block.address(), stored->bytes.data(), stored->bytes.size(), nullptr);
    }
    arguments_.push_back(argument.is_array() ? MemoryRange{arrays_.at(i).address(), problem.bytes(i)}
                                             : scalar_argument(problem, i));
  }
}

void DeviceArrays::poison(MemoryRange range) const { bench_.driver.fill(range.base, kPoison, range.bytes, nullptr); }

Inputs DeviceArrays::inputs(std::uint64_t seed) const {
  Inputs reseeded = first_inputs_;
  for (InputArray& array : reseeded.arrays) array.random.seed = seed;
  return reseeded;
}

CardValues DeviceArrays::starting_values(std::size_t argument, std::uint64_t seed) const {
  return {inputs(seed).arrays[argument].random, stored_.contains(argument) ? stored_.at(argument).address() : 0};
}

void DeviceArrays::prepare(const Problem& problem, std::uint64_t seed) const {
  for (const auto& [i, block] : arrays_) {
    const Argument& argument = problem.arguments[i];
    if (argument.is_filled()) {
      bench_.harness.fill(block.address(), starting_values(i, seed));
    } else {
      poison(arguments_[i]);
    }
  }
  bench_.driver.synchronize();
}

std::vector<Finding> DeviceArrays::check_inputs(const Problem& problem, std::uint64_t seed) const {
  std::vector<Finding> findings;
  for (const auto& [i, block] : arrays_) {
    const Argument& argument = problem.arguments[i];
    if (argument.role != Role::input) continue;
    const Difference difference = bench_.harness.compare(block.address(), starting_values(i, seed), {});
    if (auto finding = judge_difference(problem, i, difference, {})) findings.push_back(std::move(*finding));
  }
  return findings;
}

void DeviceArrays::set_results_aside() const {
  for (const auto& [i, block] : aside_)
    bench_.driver.copy(block.address(), arguments_[i].base, arguments_[i].bytes, nullptr);
}

Bounds DeviceArrays::bounds_against_reference(const Problem& problem, std::size_t argument,
                                              const Tolerance& tolerance) const {
  const auto [largest, rms, slack] = problem.bounds(argument, tolerance, first_inputs_.magnitude);
  return {kBothRoundings * largest,
          kBothRoundings * rms,
          {kBothRoundings * slack.absolute, kBothRoundings * slack.relative}};
}

std::vector<Finding> DeviceArrays::compare_on_host(const Problem& problem, const Tolerance& tolerance,
                                                   std::uint64_t seed) const {
  Expectation expectation(problem, inputs(seed));
  Arrays actual = expectation.starting;
  for (const auto& [i, block] : aside_) {
    actual[i] = expectation.expected[i] = Array(problem.arguments[i].type, problem.elements(i));
    bench_.harness.read(actual[i].bytes, block.address());
    bench_.harness.read(expectation.expected[i].bytes, arguments_[i].base);
  }
  return judge_arrays(problem, expectation, actual,
                      [&](std::size_t i) { return bounds_against_reference(problem, i, tolerance); });
}

std::vector<Finding> DeviceArrays::compare(const Problem& problem, const Tolerance& tolerance, std::uint64_t seed,
                                           bool thorough) const {
  const auto is_elementwise = [](const Argument& argument) { return argument.matching.is_elementwise(); };
  if (thorough && (problem.has_checker() || !std::ranges::all_of(problem.arguments, is_elementwise)))
    return compare_on_host(problem, tolerance, seed);
  std::vector<Finding> findings;
  for (const auto& [i, block] : aside_) {
    const Argument& argument = problem.arguments[i];
    if (!is_elementwise(argument)) continue;
    const Bounds bounds = bounds_against_reference(problem, i, tolerance);
    Difference difference =
        bench_.harness.compare(block.address(), {starting_values(i, seed).random, arguments_[i].base}, bounds);
    if (!std::isfinite(difference.expected)) throw ReferenceFailure("leaves NaN or infinity in " + argument.name);
    if (argument.is_filled()) difference.starting = inputs(seed).arrays[i][difference.first_index];
    if (auto finding = judge_difference(problem, i, difference, bounds)) findings.push_back(std::move(*finding));
  }
  return findings;
}

std::vector<Finding> DeviceArrays::compare_samples(const Problem& problem, const Tolerance& tolerance,
                                                   std::uint64_t seed, std::size_t count) const {
  std::vector<Finding> findings;
  for (const auto& [i, block] : arrays_) {
    const Argument& argument = problem.arguments[i];
    if (!argument.is_result()) continue;
    const Address array = block.address();
    std::vector<std::uint64_t> places = sample_places(extents_of(argument, values_), count, seed);
    for (const std::uint64_t suspect :
         bench_.harness.suspects(array, starting_values(i, seed), argument.is_filled(), count / 4 + 1)) {
      places.push_back(suspect);
    }
    // Comparing the array with itself finds NaN and infinity. The suspects can miss a single one, since a border that
    // rightly keeps its values looks unwritten too.
    const Difference unnumbered = bench_.harness.compare(array, {starting_values(i, seed).random, array}, {});
    if (unnumbered.wrong > 0) places.push_back(unnumbered.first_index);
    const auto read = [&](std::uint64_t index, std::span<std::byte> element) {
      bench_.harness.read(element, array + index * element.size());
    };
    if (auto finding = judge_samples(problem, i, std::move(places), read, tolerance, inputs(seed)))
      findings.push_back(std::move(*finding));
  }
  return findings;
}

void DeviceArrays::wipe(const Problem& problem) const {
  for (const auto& [i, block] : arrays_) {
    if (problem.arguments[i].role != Role::input) poison(arguments_[i]);
  }
  for (const auto& [i, block] : aside_) poison({block.address(), arguments_[i].bytes});
  if (reference) reference->device().rewind();
}

}  // namespace gridmark::gpu
