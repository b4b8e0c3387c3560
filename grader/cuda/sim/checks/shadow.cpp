#include "cuda/sim/checks/shadow.h"

#include <algorithm>

namespace gridmark::sim {

void Shadow::defer_store(const Access& access, Stamp first_thread, Mask unchanged, const Epochs& epochs) {
  make_room(*access.region, epochs);
  deferred_span_.add(access.span, first_thread.time(), epochs.window);
  deferred_.push_back(
      {first_thread, epochs, access.span, access.lanes, 0, unchanged, static_cast<u8>(access.width), access.pattern});
}

void Shadow::defer_transfer(const Region& region, Span span, Stamp stamp, const Epochs& epochs) {
  make_room(region, epochs);
  deferred_span_.add(span, stamp.time(), epochs.window);
  deferred_.push_back({stamp, epochs, span, 0, 0, 0, static_cast<u8>(cell_width_for(span)), Pattern::contiguous});
}

void Shadow::apply_read(const Deferred& read) {
  const u32 step = cells.cell_bytes();
  u32 offset = read.span.begin;
  for (const unsigned lane : lanes_of(read.lanes)) {
    if (read.pattern == Pattern::scattered) offset = scattered_[read.offsets][lane];
    for (u32 part = 0; part < read.width; part += step)
      history_.add_read(cells.at(offset + part), read.stamp.of_lane(lane), read.epochs);
    if (read.pattern == Pattern::contiguous) offset += read.width;
  }
}

void Shadow::apply_store(const Deferred& store) {
  u32 offset = store.span.begin;
  for (const unsigned lane : lanes_of(store.lanes)) {
    const Stamp stamp = store.stamp.of_lane(lane).with_unchanged(has_lane(store.unchanged, lane));
    for (const u32 end = offset + store.width; offset < end; offset += cells.cell_bytes())
      history_.add_write(cells.at(offset), stamp, store.epochs);
  }
}

void Shadow::apply_transfer(const Deferred& transfer) {
  const Stamp stamp = transfer.stamp;
  cells.for_each_in(transfer.span, stamp.time(), [&](Cell& cell, Span /*bytes*/) {
    stamp.writes() ? history_.add_write(cell, stamp, transfer.epochs) : history_.add_read(cell, stamp, transfer.epochs);
  });
}

void Shadow::apply_deferred(const Region& region, Time window) {
  const auto live = std::ranges::partition_point(deferred_, [&](const Deferred& d) { return d.stamp.time() < window; });
  for (auto deferred = live; deferred != deferred_.end(); ++deferred) {
    cells.fit(region, cell_width_for(deferred->span, deferred->width), window);
    if (deferred->lanes == 0) {
      apply_transfer(*deferred);
    } else {
      deferred->stamp.writes() ? apply_store(*deferred) : apply_read(*deferred);
    }
  }
  deferred_.clear();
  scattered_.clear();
  deferred_span_ = {};
}

}  // namespace gridmark::sim
