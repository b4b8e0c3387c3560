#include "cuda/sim/checks/line_counter.h"

#include <algorithm>

#include "cuda/sim/launch.h"

namespace gridmark::sim {

Counters& LineCounter::add(int line) {
  by_line_.resize(std::max<std::size_t>(by_line_.size(), line + 1));
  return *(by_line_[line] = &lines_[line]);
}

inline void LineCounter::count_global(const Access& access, Traffic& traffic) {
  ++traffic.requests;
  traffic.bytes += u64{access.width} * access.lane_count;
  if (access.pattern != Pattern::scattered) {
    traffic.unique_bytes += access.span.end - access.span.begin;
    traffic.sectors += (access.span.end - 1) / kSectorBytes - access.span.begin / kSectorBytes + 1;
    return;
  }
  const AccessCost cost = costs_.of(access);
  traffic.unique_bytes += u64{access.width} * cost.distinct_addresses;
  traffic.sectors += cost.sectors;
}

inline void LineCounter::count_shared(const Access& access, SharedTraffic& traffic) {
  ++traffic.requests;
  traffic.bytes += u64{access.width} * access.lane_count;
  if (access.pattern != Pattern::scattered && access.width <= kBankBytes) {
    ++traffic.wavefronts;
    return;
  }
  const AccessCost cost = costs_.of(access);
  traffic.wavefronts += cost.wavefronts;
  traffic.conflicts += cost.conflicts;
}

void LineCounter::on_launch(const Launch& launch) { ++at(launch.program.line).launches; }

void LineCounter::on_access(const Access& access) {
  if (!access.counted) return;
  if (access.kind == AccessKind::texture) {
    at(access.line).texture_fetches += access.lane_count;
    at(access.line).texture_bytes += std::uint64_t{access.lane_count} * access.width;
  } else if (access.region->space == ptx::Space::shared) {
    count_shared(access, access.writes ? at(access.line).shared_stores : at(access.line).shared_loads);
  } else {
    count_global(access, access.writes ? at(access.line).global_stores : at(access.line).global_loads);
  }
}

}  // namespace gridmark::sim
