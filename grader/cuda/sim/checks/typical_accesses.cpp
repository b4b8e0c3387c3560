#include "cuda/sim/checks/typical_accesses.h"

#include <algorithm>
#include <utility>

#include "cuda/sim/launch.h"

namespace gridmark::sim {
namespace {

/// The widest gap between samples grows by one with each so many samples. Gaps are random, so that they cannot keep
/// step with a loop.
constexpr u64 kSamplesPerGap = 32;
constexpr u32 kBytesInAllBanks = 128;

u64 sectors_or_passes(const Counters& counters, bool is_shared, bool writes) {
  if (is_shared) return (writes ? counters.shared_stores : counters.shared_loads).wavefronts;
  return (writes ? counters.global_stores : counters.global_loads).sectors;
}

/// The width of an access to a vector or a fragment says nothing of the size of its array's elements.
std::string element_at(const Region& region, u32 offset, u32 width) {
  if (region.label.element_bytes != 0 || width <= sizeof(double)) return region.describe_element(offset, width);
  return "byte " + std::to_string(offset) + " of " + region.label.name;
}

WarpAccess warp_access_of(const Access& access, const Access& whole) {
  const Region& region = *access.region;
  WarpAccess kept{access.line, region.label.name, region.space == ptx::Space::shared, access.writes, whole.width};
  kept.is_atomic = access.updates;
  const u32 start = kept.is_shared ? region.placement.offset.value_or(0) % kBytesInAllBanks : 0;
  if (kept.is_shared) kept.phase_lanes = kLanes / bank_phases(whole);
  for (const unsigned lane : lanes_of(access.lanes)) {
    const u32 offset = start + access.offsets[lane];
    kept.lanes.push_back({lane, access.joined.width != 0 ? offset - offset % whole.width : offset});
    if (kept.elements.size() < 2) kept.elements.push_back(element_at(region, access.offsets[lane], access.width));
  }
  return kept;
}

/// Whether two accesses differ only in their array and in where they start, as when a loop swaps two buffers.
bool look_alike(const WarpAccess& a, const WarpAccess& b) {
  return a.line == b.line && a.is_shared == b.is_shared && a.writes == b.writes && a.width == b.width &&
         std::ranges::equal(a.lanes, b.lanes, [&](const WarpAccess::Lane& x, const WarpAccess::Lane& y) {
           return x.offset - a.lanes[0].offset == y.offset - b.lanes[0].offset;
         });
}

}  // namespace

void TypicalAccesses::take(const Access& access) {
  const u64 weight = std::exchange(passed_, 0);
  gap_ = 1 + random_() % (1 + ++taken_ / kSamplesPerGap);
  const Region& region = *access.region;
  // The first part of a joined access stands for the whole.
  if (!access.counted || access.kind == AccessKind::texture || access.line == 0 || access.joined.index != 0 ||
      access.lanes == 0 || region.reserved || is_grid_workspace(region))
    return;

  Access whole = access;
  if (access.joined.width != 0) {
    whole.width = std::exchange(whole.joined, {}).width;
    whole.pattern = Pattern::scattered;
  }
  Counters counters;
  costs_.count(whole, counters);
  const Use use{access.line, region.space == ptx::Space::shared, access.writes};
  const u64 cost = sectors_or_passes(counters, use.is_shared, use.writes);
  Variant& variant = arrays_[use][region.label.name][{cost, access.lane_count}];
  if (variant.first.lanes.empty()) variant.first = warp_access_of(access, whole);
  variant.total_cost += weight * cost;
}

std::vector<WarpAccess> TypicalAccesses::costliest(const LineCounters& lines) const {
  std::multimap<double, const WarpAccess*, std::greater<>> ranked;
  for (const auto& [use, arrays] : arrays_) {
    const auto line = lines.find(use.line);
    if (line == lines.end()) continue;
    // The line's exact cost is divided among its arrays as the sample's is.
    std::vector<std::pair<double, const WarpAccess*>> parts;
    double sampled = 0;
    for (const auto& [name, variants] : arrays) {
      double cost = 0;
      for (const auto& [key, variant] : variants) cost += variant.total_cost;
      const auto typical = std::ranges::max_element(variants, {}, [](const auto& v) { return v.second.total_cost; });
      parts.emplace_back(cost, &typical->second.first);
      sampled += cost;
    }
    const double exact = sectors_or_passes(line->second, use.is_shared, use.writes);
    for (const auto& [cost, access] : parts) {
      if (exact > 0 && cost > 0) ranked.emplace(exact * cost / sampled, access);
    }
  }
  std::vector<WarpAccess> kept;
  for (const auto& entry : ranked) {
    const auto repeats = [&](const WarpAccess& known) { return look_alike(known, *entry.second); };
    if (kept.size() < kMostKept && std::ranges::none_of(kept, repeats)) kept.push_back(*entry.second);
  }
  return kept;
}

}  // namespace gridmark::sim
