#include "cuda/sim/checks/shadow.h"

#include <algorithm>

namespace gridmark::sim {

void Shadow::refine(const Region& region, u32 width) {
  const unsigned shift = std::countr_zero(std::min(width, kWidestCell));
  ZeroedArray<Cell> cells((u64{region.size} >> shift) + 1);
  if (region_size_ == region.size) {
    for (std::size_t i = 0; i < cells.size() && cells_.size() > 0; ++i) {
      const Cell& coarse = at(i << shift);
      if (coarse.write.time() != 0 || coarse.read.time() != 0) cells[i] = coarse;
    }
  }
  cells_ = std::move(cells);
  shift_ = shift;
  region_size_ = region.size;
}

void Shadow::defer_transfer(const Region& region, Span span, bool writes, Stamp stamp, const Epochs& epochs) {
  make_room(region, epochs.window);
  deferred_span_.add(span, stamp.time(), epochs.window);
  deferred_.push_back({stamp, epochs, span, 0, 0, cell_width_for(span), Pattern::contiguous, writes});
}

void Shadow::apply_read(const Deferred& read) {
  const u32 step = cell_bytes();
  u32 offset = read.span.begin;
  for (const unsigned lane : lanes_of(read.lanes)) {
    if (read.pattern == Pattern::scattered) offset = scattered_[read.offsets][lane];
    for (u32 part = 0; part < read.width; part += step)
      at(offset + part).remember_read(read.stamp.of_lane(lane), read.epochs);
    if (read.pattern == Pattern::contiguous) offset += read.width;
  }
}

void Shadow::apply_transfer(const Deferred& transfer) {
  for (u32 offset = transfer.span.begin; offset < transfer.span.end; offset += cell_bytes()) {
    if (transfer.writes) {
      at(offset).write = transfer.stamp;
    } else {
      at(offset).remember_read(transfer.stamp, transfer.epochs);
    }
  }
}

void Shadow::apply_deferred(const Region& region, Time window) {
  const auto live = std::ranges::partition_point(deferred_, [&](const Deferred& d) { return d.stamp.time() < window; });
  for (auto deferred = live; deferred != deferred_.end(); ++deferred) {
    fit(region, deferred->width);
    deferred->lanes == 0 ? apply_transfer(*deferred) : apply_read(*deferred);
  }
  deferred_.clear();
  scattered_.clear();
  deferred_span_ = {};
}

}  // namespace gridmark::sim
