#include "lab/sampling.h"

#include <algorithm>

#include "lab/comparison.h"
#include "lab/random_values.h"

namespace gridmark {
namespace {

/// The budget for one case's samples. It is in the oracle's units of work and not in seconds, so that every machine
/// takes the same samples.
constexpr double kMostWork = 5e8;
constexpr double kMostSamples = 4096, kFewestToJudgeBy = 32;

enum class SampleKind : std::uint8_t { corner, anywhere, seam, edge };
constexpr std::array<SampleKind, kFewestSamples> kKindsInTurn{SampleKind::corner, SampleKind::anywhere,
                                                              SampleKind::seam, SampleKind::edge};

class RandomSequence {
 public:
  explicit RandomSequence(std::uint64_t seed) : state_(mix_bits(seed)) {}
  std::uint64_t below(std::uint64_t bound) { return mix_bits(++state_) % bound; }

 private:
  std::uint64_t state_;
};

/// An index at the near or the far end of an axis, or one element inside that end.
std::uint64_t near_end(std::uint64_t extent, bool far, bool inside) {
  const std::uint64_t depth = inside && extent > 1 ? 1 : 0;
  return far ? extent - 1 - depth : depth;
}

/// An index within one element of the start of a tile that is 8 to 1024 wide. Half of the time it is the last tile.
std::uint64_t near_seam(std::uint64_t extent, RandomSequence& random) {
  const std::uint64_t tile = 8 << random.below(8), last = (extent - 1) / tile;
  const std::uint64_t start = tile * (random.below(2) == 0 ? last : random.below(last + 1));
  return std::clamp<std::uint64_t>(start + random.below(3), 1, extent) - 1;
}

}  // namespace

std::size_t sample_count(const Problem& problem) {
  const std::optional<double> work = problem.sample_work();
  if (!work) return 0;
  const auto results = static_cast<double>(std::ranges::count_if(problem.arguments, &Argument::is_result));
  const double count = kMostWork / results / std::max(*work, 1.0);
  std::uint64_t longest = 0;
  for (std::size_t i = 0; i < problem.arguments.size(); ++i)
    longest = std::max(longest, problem.arguments[i].is_result() ? problem.elements(i) : 0);
  // One sample judges a result of one element.
  return count >= (longest == 1 ? 1 : kFewestToJudgeBy) ? static_cast<std::size_t>(std::min(count, kMostSamples)) : 0;
}

std::vector<std::uint64_t> sample_places(const std::vector<std::uint64_t>& extents, std::size_t count,
                                         std::uint64_t seed) {
  RandomSequence random(seed);
  std::vector<std::uint64_t> places(count);
  for (std::size_t i = 0; i < count; ++i) {
    const SampleKind kind = kKindsInTurn[i % kFewestSamples];
    // Bit n of `turn` picks the end of axis n, so successive turns visit every corner. The next higher bit picks
    // between the corners just inside the border, which come first, and the corners on it.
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
                                     const ReadElement& read, const Tolerance& tolerance, const Inputs& inputs,
                                     std::uint64_t* first_wrong) {
  std::ranges::sort(places);
  places.erase(std::unique(places.begin(), places.end()), places.end());
  const Argument& array = problem.arguments[argument];
  const std::size_t width = bytes_of(array.type);
  Array actual(array.type, places.size());
  std::vector<double> expected, starting;
  for (std::size_t i = 0; i < places.size(); ++i) {
    read(places[i], std::span(actual.bytes).subspan(i * width, width));
    expected.push_back(problem.sample(argument, places[i], inputs));
    if (array.is_filled()) starting.push_back(static_cast<double>(inputs.arrays[argument][places[i]]));
  }

  const Bounds bounds = problem.bounds(argument, tolerance, inputs.magnitude);
  Difference difference =
      compare(actual, Array::of(ElementType::float64, expected), Array::of(array.type, starting), bounds);
  difference.first_index = places[difference.first_index];
  difference.is_of_samples = true;
  if (first_wrong != nullptr && difference.wrong > 0) *first_wrong = difference.first_index;
  return judge_difference(problem, argument, difference, bounds);
}

}  // namespace gridmark
