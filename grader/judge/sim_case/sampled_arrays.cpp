#include "judge/sim_case/sampled_arrays.h"

#include <algorithm>
#include <cmath>

#include "lab/comparison.h"
#include "lab/sampling.h"

namespace gridmark {
namespace {

/// The oracle's work for one array's samples, which takes about 10 ms, and the bounds on their number.
constexpr double kOracleWork = 2e6, kFewestPlaces = 8, kMostPlaces = 2048;
/// The RMS error of fewer samples than this says nothing.
constexpr std::size_t kFewestForRms = 32;

sim::SharedContents contents_of(const InputArray& input) {
  return sim::generated_contents(bytes_of(input.random.type), [input](std::uint64_t first, std::span<std::byte> out) {
    input.read(first, out.data(), out.size());
  });
}

}  // namespace

SampledArrays::SampledArrays(sim::SampledDevice& device, const Rubric& rubric, const Case& c, const Problem& problem)
    : problem(problem),
      seed(case_seed(rubric.seed, c.name, 0)),
      inputs(problem.kept_inputs(seed)),
      device_(device),
      tolerance_(rubric.tolerance),
      arguments_(allocate_arguments(device, problem)) {}

void SampledArrays::load() {
  for (std::size_t i = 0; i < arguments_.size(); ++i) {
    if (problem.arguments[i].is_filled()) device_.load(arguments_[i].base, contents_of(inputs.arrays[i]));
  }
}

bool SampledArrays::read(std::size_t argument, std::uint64_t index, std::span<std::byte> element) const {
  const std::uint64_t offset = index * element.size(), first = offset % sim::kPageBytes;
  const sim::Page page = device_.memory(arguments_[argument].base).page(offset / sim::kPageBytes);
  for (std::size_t i = 0; i < element.size(); ++i)
    element[i] = (page.written >> (first + i) & 1) != 0 ? page.bytes[first + i] : kPoisonByte;
  return (page.unknown >> first & sim::low_bits(element.size())) == 0;
}

std::optional<Number> SampledArrays::element(std::size_t argument, std::uint64_t index) const {
  Array value(problem.arguments[argument].type, 1);
  return read(argument, index, value.bytes) ? std::optional(value[0]) : std::nullopt;
}

/// Corners, edges and seams, where they are known, and elements from all over what kernels have stored.
std::vector<std::uint64_t> SampledArrays::known_places(std::size_t argument, std::size_t count) const {
  const Argument& array = problem.arguments[argument];
  const sim::PagedRegion& memory = device_.memory(arguments_[argument].base);
  std::vector<std::uint64_t> places = sample_places(extents_of(array, problem.values), count, seed);
  std::erase_if(places, [&](std::uint64_t index) { return !element(argument, index); });

  const std::vector<sim::u32> pages = memory.stored_pages();
  const std::uint64_t width = bytes_of(array.type), per_page = sim::kPageBytes / width;
  const std::size_t turns = std::min(count, pages.size() * per_page);
  for (std::size_t turn = 0; turn < turns; ++turn) {
    const sim::u32 number = pages[(turn * (pages.size() - 1) + (turns - 1) / 2) / std::max<std::size_t>(turns - 1, 1)];
    const sim::Page page = memory.page(number);
    const std::uint64_t start = mix_bits(seed + turn);
    for (std::uint64_t i = 0; i < per_page; ++i) {
      const std::uint64_t at = (start + i) % per_page, index = number * per_page + at;
      if ((page.unknown >> (at * width) & sim::low_bits(width)) != 0 || index >= problem.elements(argument)) continue;
      places.push_back(index);
      break;
    }
  }
  std::ranges::sort(places);
  places.erase(std::unique(places.begin(), places.end()), places.end());
  return places;
}

std::optional<Finding> SampledArrays::compare_result(std::size_t argument) {
  if (sample_count(problem) == 0) return std::nullopt;
  const double count = std::clamp(kOracleWork / std::max(*problem.sample_work(), 1.0), kFewestPlaces, kMostPlaces);
  const std::vector<std::uint64_t> places = known_places(argument, static_cast<std::size_t>(count));
  if (places.empty()) return std::nullopt;
  compared_ += places.size();
  const Tolerance tolerance{tolerance_.largest, places.size() < kFewestForRms ? Tolerance::kWidest : tolerance_.rms};
  const auto read_element = [&](std::uint64_t index, std::span<std::byte> out) { read(argument, index, out); };
  std::uint64_t first_wrong = problem.elements(argument);
  std::optional<Finding> finding =
      judge_samples(problem, argument, places, read_element, tolerance, inputs, &first_wrong);
  if (finding && first_wrong < problem.elements(argument)) {
    wrong_elements_[argument] = first_wrong;
    const std::uint64_t offset = first_wrong * bytes_of(problem.arguments[argument].type);
    finding->line = device_.memory(arguments_[argument].base).storing_line(offset);
    if (finding->line != 0) finding->label = "stores the wrong value";
  }
  return finding;
}

std::optional<Finding> SampledArrays::compare_input(std::size_t argument) const {
  const InputArray& input = inputs.arrays[argument];
  const sim::PagedRegion& memory = device_.memory(arguments_[argument].base);
  const std::uint64_t width = bytes_of(input.random.type), per_page = sim::kPageBytes / width;
  Difference difference;
  for (const std::uint64_t number : memory.stored_pages()) {
    const std::uint64_t end = std::min((number + 1) * per_page, problem.elements(argument));
    for (std::uint64_t index = number * per_page; index < end; ++index) {
      const std::optional<Number> value = element(argument, index);
      if (!value || *value == input[index] || ++difference.wrong > 1) continue;
      difference = {.wrong = 1, .first_index = index, .actual = *value, .expected = input[index]};
    }
  }
  difference.compared = problem.elements(argument);
  std::optional<Finding> finding = judge_difference(problem, argument, difference, {});
  if (finding) finding->line = memory.storing_line(difference.first_index * width);
  if (finding && finding->line != 0) finding->label = "changes it";
  return finding;
}

std::vector<Finding> SampledArrays::compare() {
  std::vector<Finding> findings;
  for (std::size_t i = 0; i < arguments_.size(); ++i) {
    const Argument& argument = problem.arguments[i];
    if (!argument.is_result() && !argument.is_filled()) continue;
    if (auto finding = argument.is_result() ? compare_result(i) : compare_input(i))
      findings.push_back(std::move(*finding));
  }
  return findings;
}

}  // namespace gridmark
