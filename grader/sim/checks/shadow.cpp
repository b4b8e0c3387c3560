#include "sim/checks/shadow.h"

#include <algorithm>

namespace gridmark::sim {
namespace {

constexpr u32 kWidestCell = 8;
constexpr std::size_t kMostDeferred = 16384;

}  // namespace

void Shadow::refine(const Region& region, u32 width) {
  const unsigned shift = std::countr_zero(std::min(width, kWidestCell));
  ZeroedArray<Cell> cells((u64{region.size} >> shift) + 1);
  if (region_size_ == region.size) {
    for (std::size_t i = 0; i < cells.size() && cells_.size() > 0; ++i) {
      const Cell& coarse = at(i << shift);
      if (coarse.write.time != 0 || coarse.read.time != 0) cells[i] = coarse;
    }
  }
  cells_ = std::move(cells);
  shift_ = shift;
  region_size_ = region.size;
}

void Shadow::defer_read(const Access& access, Stamp first_thread, const Epochs& epochs) {
  if (!deferred_.empty() && deferred_.back().first_thread.time < epochs.window) deferred_.clear();
  if (deferred_.size() == kMostDeferred) apply_deferred_reads(*access.region, epochs.window);
  deferred_.push_back({access.offsets, access.lanes, access.width, first_thread, epochs});
}

void Shadow::apply_deferred_reads(const Region& region, Time window) {
  if (!deferred_.empty() && deferred_.back().first_thread.time < window) deferred_.clear();
  for (const DeferredRead& read : deferred_) {
    prepare(region, read.width);
    for (const unsigned lane : lanes_of(read.lanes)) {
      Stamp stamp = read.first_thread;
      stamp.thread += lane;
      for (u32 part = 0; part < read.width; part += cell_bytes())
        remember_read(at(read.offsets[lane] + part), stamp, read.epochs);
    }
  }
  deferred_.clear();
}

}  // namespace gridmark::sim
