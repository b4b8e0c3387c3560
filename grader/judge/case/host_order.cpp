#include "judge/case/host_order.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <unordered_map>
#include <unordered_set>

#include "lab/random_values.h"

namespace gridmark {
namespace {

constexpr std::uint64_t kSampledValues = 1 << 16;
constexpr std::size_t kMostRepeats = 64, kFewestReordered = 4;

std::uint64_t pair_key(std::uint64_t first, std::uint64_t second) { return mix_bits(mix_bits(first) + second); }

/// A value, and keys for it beside each of its neighbours in a copy.
struct PlacedValue {
  std::uint64_t value, with_left, with_right;
};

/// The sample is chosen by a hash of the value, so it has the same values wherever they lie.
void add_sample(std::span<const std::byte> data, std::size_t width, std::uint64_t one_in,
                std::vector<PlacedValue>& sample) {
  const std::size_t count = data.size() / width;
  const auto element = [&](std::size_t index) {
    std::uint64_t value = 0;
    if (index < count) std::memcpy(&value, &data[index * width], width);
    return value;
  };
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint64_t value = element(i);
    if ((mix_bits(value + 1) & (one_in - 1)) != 0 || (!sample.empty() && sample.back().value == value)) continue;
    sample.push_back({value, pair_key(element(i - 1), value), pair_key(value, element(i + 1))});
  }
}

/// Keys for the value at `index` beside the sample's values before and after it.
std::array<std::uint64_t, 2> keys_in_sample(const std::vector<PlacedValue>& sample, std::size_t index) {
  const std::uint64_t value = sample[index].value;
  return {pair_key(sample[index == 0 ? 0 : index - 1].value, value),
          pair_key(value, sample[std::min(index + 1, sample.size() - 1)].value)};
}

}  // namespace

bool host_reorders(const Recording& recording, std::size_t element_bytes) {
  std::uint64_t bytes = 0;
  for (const Recording::Step& step : recording.steps()) bytes += step.data.size();
  const std::uint64_t one_in = std::bit_ceil(bytes / element_bytes / kSampledValues);
  std::vector<PlacedValue> down;
  std::vector<std::vector<PlacedValue>> uploads;
  for (const Recording::Step& step : recording.steps()) {
    if (is_download(step.command)) add_sample(step.data, element_bytes, one_in, down);
    if (!is_upload(step.command)) continue;
    // The caller's copy of an unchanged input must not hide a result that is reordered.
    if (uploads.empty() || step.issuer == Recording::Issuer::caller) uploads.emplace_back();
    add_sample(step.data, element_bytes, one_in, uploads.back());
  }

  std::unordered_map<std::uint64_t, std::size_t> repeats;
  for (const PlacedValue& placed : down) ++repeats[placed.value];
  const auto says_nothing = [&](const PlacedValue& placed) {
    const auto found = repeats.find(placed.value);
    return found == repeats.end() || found->second > kMostRepeats || placed.value == 0;
  };
  std::erase_if(down, says_nothing);
  std::unordered_set<std::uint64_t> pairs;
  for (std::size_t i = 0; i < down.size(); ++i)
    pairs.insert({down[i].with_left, down[i].with_right, keys_in_sample(down, i)[1]});

  return std::ranges::any_of(uploads, [&](std::vector<PlacedValue>& up) {
    std::erase_if(up, says_nothing);
    std::size_t reordered = 0;
    for (std::size_t i = 0; i < up.size(); ++i) {
      const auto [before, after] = keys_in_sample(up, i);
      const std::array keys{up[i].with_left, up[i].with_right, before, after};
      reordered += std::ranges::none_of(keys, [&](std::uint64_t key) { return pairs.contains(key); }) ? 1 : 0;
    }
    return reordered >= kFewestReordered && 4 * reordered > up.size();
  });
}

}  // namespace gridmark
