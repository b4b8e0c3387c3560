// The race checker's shadow memory: for each location of a region, who has written it and who has read it.
#pragma once

#include <deque>
#include <vector>

#include "cuda/sim/checks/cell_table.h"

namespace gridmark::sim {

/// One interval around all the bytes that one kind of access has touched since Epochs::window.
class Footprint {
 public:
  bool is_live(Time window) const { return latest_ >= window; }
  bool overlaps(Span span, Time window) const {
    return is_live(window) && span.begin < span_.end && span_.begin < span.end;
  }
  void add(Span span, Time now, Time window) {
    span_ = is_live(window) ? Span{std::min(span.begin, span_.begin), std::max(span.end, span_.end)} : span;
    latest_ = now;
  }

 private:
  Time latest_ = 0;
  Span span_;
};

/// A read outside the `writes` footprint cannot race with anything earlier, and nor can a copy or a store of
/// neighbouring elements outside both footprints. Most never meet a later access that could race with them either. So
/// they are deferred: each is kept as one record, and written into the cells only when an access that must be checked
/// overlaps them.
class Shadow {
 public:
  explicit Shadow(History& history) : cells(history), history_(history) {}

  void defer_read(const Access& access, Stamp first_thread, const Epochs& epochs) {
    make_room(*access.region, epochs);
    deferred_span_.add(access.span, first_thread.time(), epochs.window);
    // Filling in the record where it lies is much faster than copying it there.
    Deferred& read = deferred_.emplace_back();
    read.stamp = first_thread;
    read.epochs = epochs;
    read.span = access.span;
    read.lanes = access.lanes;
    read.width = access.width;
    read.pattern = access.pattern;
    if (access.pattern != Pattern::scattered) return;
    read.offsets = scattered_.size();
    scattered_.push_back(access.offsets);
  }
  /// The store must be plain and contiguous. `unchanged` are the lanes that store the value that is there.
  void defer_store(const Access& access, Stamp first_thread, Mask unchanged, const Epochs& epochs);
  void defer_transfer(const Region& region, Span span, Stamp stamp, const Epochs& epochs);

  /// Brings the cells of `span` up to date, and makes cells no wider than `width`, a power of two.
  void prepare(const Region& region, Span span, u32 width, Time window) {
    if (deferred_span_.overlaps(span, window)) apply_deferred(region, window);
    cells.fit(region, cell_width_for(span, width), window);
  }

  CellTable cells;
  Footprint reads, writes;

 private:
  struct Deferred {
    Stamp stamp;
    Epochs epochs;
    Span span;
    Mask lanes;      ///< 0 for a copy or fill
    u32 offsets;     ///< index into `scattered_`
    Mask unchanged;  ///< of a store
    u8 width;
    Pattern pattern;
  };
  /// Where the cells would keep every reader, records take less memory than they do, and so are kept for longer.
  static constexpr std::size_t kMostDeferred = 1 << 16, kMostDeferredForEveryReader = 1 << 20;
  /// Records are also kept, up to a fixed limit, while they are smaller than the region's cells and lists would be.
  static constexpr u64 kShadowBytesPerByte = 10, kMostDeferredBytes = 32 << 20;

  void make_room(const Region& region, const Epochs& epochs) {
    if (!deferred_span_.is_live(epochs.window) || (deferred_.size() >= kMostDeferred && is_full(region, epochs)))
      apply_deferred(region, epochs.window);
  }
  bool is_full(const Region& region, const Epochs& epochs) const {
    const u64 bytes = deferred_.size() * sizeof(Deferred) + scattered_.size() * sizeof(Lanes<u32>);
    if (bytes < std::min(kShadowBytesPerByte * region.size, kMostDeferredBytes)) return false;
    return deferred_.size() >= kMostDeferredForEveryReader || !history_.keeps_every_reader(epochs.operation);
  }
  void apply_deferred(const Region& region, Time window);
  void apply_read(const Deferred& read);
  void apply_store(const Deferred& store);
  void apply_transfer(const Deferred& transfer);

  History& history_;
  Footprint deferred_span_;
  std::deque<Deferred> deferred_;
  std::vector<Lanes<u32>> scattered_;
};

}  // namespace gridmark::sim
