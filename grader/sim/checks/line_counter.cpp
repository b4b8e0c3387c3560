#include "sim/checks/line_counter.h"

#include <algorithm>

#include "sim/launch.h"

namespace gridmark::sim {
namespace {

constexpr u32 kSectorBytes = 32;
constexpr u32 kBanks = 32;
constexpr u32 kBankBytes = 4;

/// Puts the distinct offsets of `lanes` at the front of `sorted`, and returns how many there are.
std::size_t distinct_offsets(const Access& access, Mask lanes, Lanes<u32>& sorted) {
  std::size_t count = 0;
  for (const unsigned lane : lanes_of(lanes)) sorted[count++] = access.offsets[lane];
  if (!std::is_sorted(sorted.begin(), sorted.begin() + count)) std::sort(sorted.begin(), sorted.begin() + count);
  return std::unique(sorted.begin(), sorted.begin() + count) - sorted.begin();
}

void count_global(const Access& access, Traffic& traffic) {
  ++traffic.requests;
  traffic.bytes += u64{access.width} * std::popcount(access.lanes);
  Lanes<u32> sorted;
  const std::size_t count = distinct_offsets(access, access.lanes, sorted);
  traffic.unique_bytes += count * access.width;
  for (std::size_t i = 0; i < count; ++i) {
    if (i == 0 || sorted[i] / kSectorBytes != sorted[i - 1] / kSectorBytes) ++traffic.sectors;
  }
}

/// The most distinct words that any one bank has to serve.
u32 bank_depth(const Access& access, Mask lanes) {
  Lanes<u32> sorted;
  const std::size_t count = distinct_offsets(access, lanes, sorted);
  std::array<u8, kBanks> words{};
  for (std::size_t i = 0; i < count; ++i) {
    if (i == 0 || sorted[i] / kBankBytes != sorted[i - 1] / kBankBytes) ++words[sorted[i] / kBankBytes % kBanks];
  }
  return *std::ranges::max_element(words);
}

/// Whether each active lane has the same address as the one `distance` away, if that is active too.
bool lanes_pair_up(const Access& access, unsigned distance) {
  for (const unsigned lane : lanes_of(access.lanes)) {
    const unsigned partner = lane ^ distance;
    if (has_lane(access.lanes, partner) && access.offsets[partner] != access.offsets[lane]) return false;
  }
  return true;
}

/// The banks serve 128 bytes at a time, so a warp of 8-byte accesses goes in halves, and of 16-byte ones in quarters.
/// A load whose lanes pair up needs half as many phases. bench/counters/banks.cu measures this.
void count_shared(const Access& access, SharedTraffic& traffic) {
  ++traffic.requests;
  traffic.bytes += u64{access.width} * std::popcount(access.lanes);
  u32 phases = std::max(access.width / kBankBytes, 1U);
  if (access.pattern == Pattern::contiguous || (access.pattern == Pattern::uniform && phases == 1)) {
    traffic.wavefronts += phases;
    return;
  }
  if (phases > 1 && !access.writes && (lanes_pair_up(access, 1) || lanes_pair_up(access, 2))) phases /= 2;
  const u32 phase_lanes = kLanes / phases;
  for (u32 phase = 0; phase < phases; ++phase) {
    const Mask lanes = access.lanes & static_cast<Mask>(low_bits(phase_lanes) << (phase * phase_lanes));
    if (lanes == 0) continue;
    const u32 depth = bank_depth(access, lanes);
    traffic.wavefronts += depth;
    traffic.conflicts += depth - 1;
  }
}

}  // namespace

Counters& LineCounter::at(int line) {
  if (line != last_line_) last_ = &lines_[last_line_ = line];
  return *last_;
}

void LineCounter::on_launch(const Launch& launch) { ++at(launch.program.line).launches; }

void LineCounter::on_access(const Access& access) {
  if (!access.counted) return;
  if (access.kind == AccessKind::texture) {
    at(access.line).texture_fetches += std::popcount(access.lanes);
  } else if (access.region->space == ptx::Space::shared) {
    count_shared(access, access.writes ? at(access.line).shared_stores : at(access.line).shared_loads);
  } else if (access.region->space == ptx::Space::global) {
    count_global(access, access.writes ? at(access.line).global_stores : at(access.line).global_loads);
  }
}

}  // namespace gridmark::sim
