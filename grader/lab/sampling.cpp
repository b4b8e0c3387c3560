#include "lab/sampling.h"

#include <fmt/format.h>

#include <algorithm>

#include "lab/comparison.h"
#include "lab/random_values.h"

namespace gridmark {
namespace {

/// It counts work and not seconds, so that every machine takes the same samples.
constexpr double kMostWork = 5e8;
constexpr double kMostSamples = 4096, kFewestToJudgeBy = 32;

enum class SampleKind : std::uint8_t { corner, anywhere, seam, edge };

class RandomSequence {
 public:
  explicit RandomSequence(std::uint64_t seed) : state_(mix_bits(seed)) {}
  std::uint64_t below(std::uint64_t bound) { return mix_bits(++state_) % bound; }

 private:
  std::uint64_t state_;
};

/// On the border or just inside it.
std::uint64_t near_end(std::uint64_t extent, bool far, bool inside) {
  const std::uint64_t depth = inside && extent > 1 ? 1 : 0;
  return far ? extent - 1 - depth : depth;
}

/// Within one element of where a tile from 8 to 1024 wide begins. Half of the time it is the last tile.
std::uint64_t near_seam(std::uint64_t extent, RandomSequence& random) {
  const std::uint64_t tile = 8 << random.below(8), last = (extent - 1) / tile;
  const std::uint64_t start = tile * (random.below(2) == 0 ? last : random.below(last + 1));
  return std::clamp<std::uint64_t>(start + random.below(3), 1, extent) - 1;
}

}  // namespace

std::size_t sample_count(const Problem& problem) {
  const std::optional<double> work = problem.sample_work();
  if (!work) return 0;
  const auto results = static_cast<double>(std::ranges::count_if(problem.lab.arguments, &Argument::is_result));
  const double count = kMostWork / results / std::max(*work, 1.0);
  return count >= kFewestToJudgeBy ? static_cast<std::size_t>(std::min(count, kMostSamples)) : 0;
}

std::vector<std::uint64_t> sample_places(const std::vector<std::uint64_t>& extents, std::size_t count,
                                         std::uint64_t seed) {
  RandomSequence random(seed);
  std::vector<std::uint64_t> places(count);
  for (std::size_t i = 0; i < count; ++i) {
    const auto kind = static_cast<SampleKind>(i % kFewestSamples);
    // The bits of the turn go through every corner: first those just inside the border, and then the border's own.
    const std::size_t turn = i / kFewestSamples;
    const bool inside = (turn >> extents.size() & 1) == 0;
    const std::size_t chosen_axis = random.below(extents.size());
    for (std::size_t axis = 0; axis < extents.size(); ++axis) {
      const std::uint64_t extent = extents[axis];
      std::uint64_t at = random.below(extent);
      if (kind == SampleKind::corner || (kind == SampleKind::edge && axis == chosen_axis)) {
        at = near_end(extent, (turn >> axis & 1) == 0, inside);
      } else if (kind == SampleKind::seam && (axis == chosen_axis || random.below(2) == 0)) {
        at = near_seam(extent, random);
      }
      places[i] = places[i] * extent + at;
    }
  }
  return places;
}

std::optional<Finding> judge_samples(const Problem& problem, std::size_t argument, std::vector<std::uint64_t> places,
                                     const ReadElement& read, const Tolerance& tolerance, std::uint64_t seed) {
  std::ranges::sort(places);
  places.erase(std::unique(places.begin(), places.end()), places.end());
  const Argument& array = problem.lab.arguments[argument];
  const std::size_t width = bytes_of(array.type);
  std::vector<std::byte> actual(places.size() * width);
  std::vector<double> expected, starting;
  for (std::size_t i = 0; i < places.size(); ++i) {
    read(places[i], std::span(actual).subspan(i * width, width));
    expected.push_back(problem.sample(argument, places[i], seed));
    if (array.is_filled()) starting.push_back(problem.random_value(argument, places[i], seed));
  }

  const Bounds bounds = bounds_for(problem, argument, tolerance, {});
  Difference difference = compare(actual, array.type, expected, starting, bounds.largest);
  const std::uint64_t elements = problem.elements(argument);
  difference.first_index = places[difference.first_index];
  difference.sum_of_squares *= static_cast<double>(elements) / static_cast<double>(places.size());
  std::optional<Finding> finding = judge_difference(problem, argument, difference, bounds);
  if (!finding) return finding;
  const std::string of_all = fmt::format(" of {} wrong", elements);
  if (const std::size_t at = finding->message.rfind(of_all); at != std::string::npos)
    finding->message.replace(at, of_all.size(), fmt::format(" of {} samples wrong", places.size()));
  return finding;
}

}  // namespace gridmark
