#pragma once

#include <vector>

#include "sim/checks/happens_before.h"

namespace gridmark::sim {

/// Who touched a location, and when. All zero is nobody.
struct Stamp {
  Time time;
  u32 thread : 10;
  u32 kind : 2;       ///< an AccessKind
  u32 unchanged : 1;  ///< a write that left an initialised value as it was
  u32 line : 19;

  bool is(AccessKind other) const { return kind == static_cast<u32>(other); }
};

/// Of all the reads since the last write, two are enough to catch a later write: the latest, and the one that is
/// least likely to be ordered before whatever comes next.
struct Cell {
  Stamp write, read, distant_read;
};

/// The access history of one region, at the width of the narrowest access that it has seen.
class Shadow {
 public:
  /// Makes cells no wider than `width`, a power of two.
  void prepare(const Region& region, u32 width) {
    if (region_size_ != region.size || width < cell_bytes() || cells_.size() == 0) refine(region, width);
  }
  u32 cell_bytes() const { return 1U << shift_; }
  Cell& at(u64 offset) const { return cells_[offset >> shift_]; }

  void remember_read(Cell& cell, Stamp read, const Epochs& epochs) const {
    if (cell.read.time >= epochs.window &&
        distance(cell.read, read, epochs) > distance(cell.distant_read, read, epochs)) {
      cell.distant_read = cell.read;
    }
    cell.read = read;
  }

  /// While nothing in the window has written the region, no read can race, and most are never followed by a write
  /// that could race with them. So they are only noted, a warp at a time, and go into the cells if a write comes.
  void defer_read(const Access& access, Stamp first_thread, const Epochs& epochs);
  void apply_deferred_reads(const Region& region, Time window);

  Time last_write = 0;

 private:
  struct DeferredRead {
    Lanes<u32> offsets;
    Mask lanes;
    u32 width;
    Stamp first_thread;
    Epochs epochs;
  };

  static int distance(Stamp from, Stamp to, const Epochs& epochs) {
    if (from.time < epochs.window) return 0;
    if (from.time < epochs.operation) return 3;
    if (from.is(AccessKind::texture)) return 5;
    if (from.time < epochs.block) return 4;
    if (from.time < epochs.barrier || from.thread == to.thread) return 0;
    return from.thread / kLanes == to.thread / kLanes ? 1 : 2;
  }
  void refine(const Region& region, u32 width);

  ZeroedArray<Cell> cells_;
  unsigned shift_ = 0;
  u32 region_size_ = 0;
  std::vector<DeferredRead> deferred_;
};

}  // namespace gridmark::sim
