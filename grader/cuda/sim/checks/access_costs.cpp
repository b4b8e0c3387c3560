#include "cuda/sim/checks/access_costs.h"

#include <algorithm>

namespace gridmark::sim {
namespace {

constexpr u32 kSectorBytes = 32;
constexpr u32 kBankBytes = 4;
constexpr u32 kBanks = 32;

u32 width_on_gpu(const Access& access) { return std::max<u32>(access.width, access.joined.width); }

/// Splits a count of a joined access among its parts, so that each line and each Step has its share. Any part can find
/// the cost of the whole from its own offsets, since moving every lane by whole banks does not change that.
u64 share_of(u32 count, JoinedPart part) {
  const auto before = [&](u32 index) { return (count * index + part.count - 1) / part.count; };
  return before(part.index + 1) - before(part.index);
}

/// Puts the distinct offsets of `lanes` at the front of `sorted`, and returns how many there are.
std::size_t distinct_offsets(const Access& access, Mask lanes, Lanes<u32>& sorted) {
  std::size_t count = 0;
  for (const unsigned lane : lanes_of(lanes)) sorted[count++] = access.offsets[lane];
  if (!std::is_sorted(sorted.begin(), sorted.begin() + count)) std::sort(sorted.begin(), sorted.begin() + count);
  return std::unique(sorted.begin(), sorted.begin() + count) - sorted.begin();
}

AccessCost global_cost(const Access& access) {
  Lanes<u32> sorted;
  AccessCost cost{.distinct_addresses = static_cast<u8>(distinct_offsets(access, access.lanes, sorted))};
  for (std::size_t i = 0; i < cost.distinct_addresses; ++i) {
    if (i == 0 || sorted[i] / kSectorBytes != sorted[i - 1] / kSectorBytes) ++cost.sectors;
  }
  return cost;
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

AccessCost shared_cost(const Access& access) {
  const u32 phases = bank_phases(access);
  const u32 phase_lanes = kLanes / phases;
  AccessCost cost;
  for (u32 phase = 0; phase < phases; ++phase) {
    const Mask lanes = access.lanes & static_cast<Mask>(low_bits(phase_lanes) << (phase * phase_lanes));
    if (lanes == 0) continue;
    const u32 depth = bank_depth(access, lanes);
    cost.wavefronts += depth;
    cost.conflicts += depth - 1;
  }
  return cost;
}

}  // namespace

/// The banks serve 128 bytes at a time, so a warp of 8-byte accesses goes in halves, and of 16-byte ones in quarters.
/// A load whose lanes pair up needs half as many phases. bench/counters/banks.cu measures this.
u32 bank_phases(const Access& access) {
  const u32 phases = std::max(width_on_gpu(access) / kBankBytes, 1U);
  return phases > 1 && !access.writes && (lanes_pair_up(access, 1) || lanes_pair_up(access, 2)) ? phases / 2 : phases;
}

AccessCost AccessCosts::of(const Access& access) {
  const bool shared = access.region->space == ptx::Space::shared;
  // Moving an access by whole sectors or banks does not change its cost, so shapes hold relative offsets.
  const u32 origin = access.span.begin & ~((shared ? kBankBytes : kSectorBytes) - 1);
  Shape shape{.lanes = access.lanes, .manner = width_on_gpu(access) << 2 | (shared ? 2 : 0) | (access.writes ? 1 : 0)};
  u32 sum = 0;
  for (unsigned lane = 0; lane < kLanes; ++lane) sum += shape.offsets[lane] = access.offsets[lane] - origin;
  constexpr u32 kMixer = 0x9e3779b1;
  const u32 hash = (((shape.lanes * kMixer >> 8) + sum) * kMixer + shape.offsets[1] + (shape.manner << 16)) * kMixer;

  known_.resize(1 << kIndexBits);
  auto& [known, cost] = known_[hash >> (32 - kIndexBits)];
  if (known != shape) {
    known = shape;
    cost = shared ? shared_cost(access) : global_cost(access);
  }
  return cost;
}

inline void AccessCosts::count_global(const Access& access, Traffic& traffic) {
  ++traffic.requests;
  traffic.bytes += u64{access.width} * access.lane_count;
  if (access.pattern != Pattern::scattered) {
    traffic.unique_bytes += access.span.end - access.span.begin;
    traffic.sectors += (access.span.end - 1) / kSectorBytes - access.span.begin / kSectorBytes + 1;
    return;
  }
  const AccessCost cost = of(access);
  traffic.unique_bytes += u64{access.width} * cost.distinct_addresses;
  traffic.sectors += cost.sectors;
}

void AccessCosts::count_joined(const Access& access, SharedTraffic& traffic, u64 times) {
  const JoinedPart part = access.joined;
  // The lanes of a broadcast pair up, so it takes one pass for each 8 bytes.
  const bool is_broadcast = access.pattern == Pattern::uniform && access.lanes == kAllLanes && !access.writes;
  const AccessCost cost =
      is_broadcast ? AccessCost{.wavefronts = static_cast<u8>(part.width / (2 * kBankBytes))} : of(access);
  const u64 conflicts = share_of(cost.conflicts, part);
  traffic.requests += part.index == 0 ? times : 0;
  traffic.wavefronts += times * (share_of(cost.wavefronts - cost.conflicts, part) + conflicts);
  traffic.conflicts += times * conflicts;
}

void AccessCosts::count_shared(const Access& access, SharedTraffic& traffic, u64 times) {
  traffic.bytes += times * access.width * access.lane_count;
  if (access.joined.width != 0) return count_joined(access, traffic, times);
  traffic.requests += times;
  if (access.pattern != Pattern::scattered && access.width <= kBankBytes) {
    traffic.wavefronts += times;
    return;
  }
  const AccessCost cost = of(access);
  traffic.wavefronts += times * cost.wavefronts;
  traffic.conflicts += times * cost.conflicts;
}

void AccessCosts::count(const Access& access, Counters& counters) {
  // Barriers in memory, and the toolkit's own scratch, are not the program's atomics.
  if (access.updates && access.ordering != Ordering::phase && !access.region->reserved) [[unlikely]]
    (access.region->space == ptx::Space::shared ? counters.shared_atomics : counters.global_atomics) +=
        access.lane_count;
  if (access.kind == AccessKind::texture) {
    counters.texture_fetches += access.lane_count;
    counters.texture_bytes += std::uint64_t{access.lane_count} * access.width;
  } else if (access.region->space == ptx::Space::shared) {
    count_shared(access, access.writes ? counters.shared_stores : counters.shared_loads);
  } else {
    count_global(access, access.writes ? counters.global_stores : counters.global_loads);
  }
}

}  // namespace gridmark::sim
