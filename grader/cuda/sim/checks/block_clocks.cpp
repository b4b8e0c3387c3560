#include "cuda/sim/checks/block_clocks.h"

#include <algorithm>

#include "cuda/sim/warp.h"

namespace gridmark::sim {
namespace {

void raise(Time* clock, const Time* other, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) clock[i] = std::max(clock[i], other[i]);
}

}  // namespace

void BlockClocks::restart(u32 warps) {
  warps_ = warps;
  acquired_.clear();
  locations_.clear();
}

BlockClocks::SharedClock BlockClocks::joined(const SharedClock& a, const SharedClock& b) {
  if (!a || !b || a == b) return a ? a : b;
  auto both = std::make_shared<Clock>(*a);
  raise(both->data(), b->data(), both->size());
  return both;
}

void BlockClocks::pool_acquired(u32 warp, Mask lanes) {
  SharedClock all, previous;
  for (const unsigned lane : lanes_of(lanes)) {
    const SharedClock& own = acquired_[warp * kLanes + lane].clock;
    if (own != previous) all = joined(all, previous = own);
  }
  for (const unsigned lane : lanes_of(lanes)) acquired_[warp * kLanes + lane].clock = all;
}

void BlockClocks::sync_warp(u32 warp, Mask lanes, Time now) {
  if (!acquired_.empty()) pool_acquired(warp, lanes);
  if (lanes == kAllLanes) {
    whole_warp_syncs_[warp] = now;
    return;
  }
  lane_clocks_.resize(kLanes);
  Lanes<Lanes<Time>>& clocks = lane_clocks_[warp];
  Lanes<Time> all{};
  for (const unsigned lane : lanes_of(lanes)) {
    raise(all.data(), clocks[lane].data(), kLanes);
    all[lane] = now;
  }
  for (const unsigned lane : lanes_of(lanes)) clocks[lane] = all;
}

void BlockClocks::release(const Access& access, Time now) {
  const u32 warp = access.warp->index;
  std::pair<const Location*, const Clock*> merged;
  for (const unsigned lane : lanes_of(access.lanes)) {
    Location& location = locations_[access.region->base + access.offsets[lane]];
    location.released.resize(std::size_t{warps_} * kLanes);
    if (!access.phased) location.visible = nullptr;
    const Clock* acquired = acquired_.empty() ? nullptr : acquired_[warp * kLanes + lane].clock.get();
    if (acquired != nullptr && (merged.first != &location || merged.second != acquired)) {
      raise(location.released.data(), acquired->data(), acquired->size());
      merged = {&location, acquired};
    }
    Time* own_warp = &location.released[std::size_t{warp} * kLanes];
    for (unsigned other = 0; other < kLanes; ++other)
      own_warp[other] = std::max(own_warp[other], whole_warp_syncs_[warp]);
    if (!lane_clocks_.empty()) raise(own_warp, lane_clocks_[warp][lane].data(), kLanes);
    own_warp[lane] = now;
  }
}

void BlockClocks::acquire(const Access& access) {
  acquired_.resize(std::size_t{warps_} * kLanes);
  SharedClock before, source, after;  // the last join, which the next lane can often reuse
  for (const unsigned lane : lanes_of(access.lanes)) {
    const auto found = locations_.find(access.region->base + access.offsets[lane]);
    if (found == locations_.end()) continue;
    Location& location = found->second;
    if (!location.visible && !access.phased) location.visible = std::make_shared<Clock>(location.released);
    Acquired& acquired = acquired_[access.warp->thread(lane)];
    if (!location.visible || location.visible == acquired.last_source) continue;
    if (acquired.clock != before || location.visible != source) {
      before = acquired.clock;
      source = location.visible;
      after = joined(before, source);
    }
    acquired = {after, source};
  }
}

void BlockClocks::end_phase(Address barrier) {
  if (const auto found = locations_.find(barrier); found != locations_.end()) {
    found->second.visible = std::make_shared<Clock>(found->second.released);
  }
}

bool BlockClocks::knows(u32 thread, u32 earlier, Time time) const {
  const u32 warp = thread / kLanes;
  if (earlier / kLanes == warp) {
    if (time < whole_warp_syncs_[warp]) return true;
    if (!lane_clocks_.empty() && time < lane_clocks_[warp][thread % kLanes][earlier % kLanes]) return true;
  }
  return !acquired_.empty() && acquired_[thread].clock && time < (*acquired_[thread].clock)[earlier];
}

}  // namespace gridmark::sim
