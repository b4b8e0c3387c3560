#include "judge/case/host_traffic.h"

#include <bit>
#include <cstring>

#include "lab/random_values.h"

namespace gridmark {
namespace {

constexpr std::uint64_t kSamplesPerResult = 4096;
/// Bounds the memory that a program can make us spend.
constexpr std::size_t kMostKeys = 1 << 22;

std::uint64_t element(std::span<const std::byte> data, std::size_t width, std::size_t index) {
  if (width == sizeof(std::uint32_t)) {
    std::uint32_t narrow = 0;
    std::memcpy(&narrow, &data[index * width], sizeof narrow);
    return narrow;
  }
  std::uint64_t wide = 0;
  std::memcpy(&wide, &data[index * width], sizeof wide);
  return wide;
}

std::uint64_t pair_key(std::uint64_t first, std::uint64_t second) { return mix_bits(mix_bits(first) + second); }

}  // namespace

HostTraffic::HostTraffic(Work work, ElementType type, std::uint64_t result_elements)
    : order_matters_(work != Work::arithmetic),
      width_(bytes_of(type)),
      result_elements_(result_elements),
      one_in_(std::bit_ceil(result_elements / kSamplesPerResult)) {}

template <class Use>
void HostTraffic::for_each_sample(std::span<const std::byte> data, Use use) const {
  const std::size_t count = data.size() / width_;
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint64_t value = element(data, width_, i);
    if ((mix_bits(value) & (one_in_ - 1)) != 0) continue;
    Sample sample{value, value, value};
    if (order_matters_ && i > 0 && i + 1 < count) {
      sample.with_left = pair_key(element(data, width_, i - 1), value);
      sample.with_right = pair_key(value, element(data, width_, i + 1));
    }
    use(sample);
  }
}

void HostTraffic::downloaded(std::span<const std::byte> data) {
  for_each_sample(data, [&](const Sample& sample) {
    if (seen_.size() < kMostKeys) seen_.insert({sample.value, sample.with_left, sample.with_right});
  });
}

void HostTraffic::uploaded(std::span<const std::byte> data) {
  // Before the first download, the host has seen no input. Once the table is full, later downloads are not recorded.
  if (seen_.empty() || seen_.size() >= kMostKeys) return;
  for_each_sample(data, [&](const Sample& sample) {
    if (computes() || seen_.contains(sample.with_left) || seen_.contains(sample.with_right)) return;
    // A new value counts once however often it comes, because padding is one value many times over.
    made_.insert(seen_.contains(sample.value) ? sample.with_left : sample.value);
  });
}

}  // namespace gridmark
