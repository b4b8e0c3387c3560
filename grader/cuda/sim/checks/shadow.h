// The race checker's shadow memory: for each location of a region, who last wrote it and who has read it.
#pragma once

#include <vector>

#include "cuda/sim/checks/happens_before.h"

namespace gridmark::sim {

/// One thread's access to a location, packed into 64 bits. All zero means that there was no access.
///
///   bits  0-9   the thread's number within its block
///   bits 10-11  the AccessKind, or 3 for a displaced write
///   bit  12     set for a write that left the value unchanged
///   bits 13-31  the source line
///   bits 32-63  the Time, from which HappensBefore can tell the block and the launch
class Stamp {
 public:
  Stamp() = default;
  Stamp(Time time, u32 thread, AccessKind kind, int line)
      : bits_(u64{time} << 32 | static_cast<u32>(line) << kLineShift | static_cast<u32>(kind) << kKindShift | thread) {}

  Time time() const { return bits_ >> 32; }
  u32 thread() const { return bits_ & low_bits(kKindShift); }
  int line() const { return static_cast<int>(static_cast<u32>(bits_) >> kLineShift); }
  bool is(AccessKind kind) const { return (bits_ >> kKindShift & 3) == static_cast<u64>(kind); }
  /// A write that left an initialised value as it was.
  bool unchanged() const { return (bits_ & kUnchanged) != 0; }
  /// A plain write that an atomic pushed out of Cell::write, and that is kept in Cell::distant_read instead.
  bool is_displaced_write() const { return (bits_ & kDisplaced) == kDisplaced; }

  Stamp as_displaced_write() const { return Stamp(bits_ | kDisplaced); }
  /// The stamp of a lane, given that this is the stamp of its warp's lane 0.
  Stamp of_lane(unsigned lane) const { return Stamp(bits_ + lane); }
  Stamp with_unchanged(bool unchanged) const { return Stamp((bits_ & ~kUnchanged) | (unchanged ? kUnchanged : 0)); }

 private:
  static constexpr unsigned kKindShift = 10, kLineShift = 13;
  static constexpr u64 kUnchanged = 1 << 12;
  static constexpr u64 kDisplaced = 3 << kKindShift;
  static_assert(kMaxBlockThreads <= 1 << kKindShift, "a thread's number must fit below the kind");
  static_assert(static_cast<u64>(AccessKind::texture) == 2, "the kinds are 0 to 2, as 3 means a displaced write");
  static_assert(kUnchanged == 1 << (kKindShift + 2) && kUnchanged << 1 == 1 << kLineShift, "fields must not overlap");
  static_assert(ptx::kLineLimit <= 1 << (32 - kLineShift), "a line must fit below the time");
  static_assert(sizeof(Time) == 4, "the time must fit in the upper word");

  explicit Stamp(u64 bits) : bits_(bits) {}

  u64 bits_ = 0;
};

constexpr u32 kWidestCell = 8;

/// The history of one location of 1 to kWidestCell bytes. It keeps only two reads: the latest, and in `distant_read`
/// the earlier read that is least likely to be ordered before a later write.
struct Cell {
  Stamp write, read, distant_read;

  void remember_read(Stamp now, const Epochs& epochs) {
    if (read.time() >= epochs.window && distance(read, now, epochs) > distance(distant_read, now, epochs)) {
      distant_read = read;
    }
    read = now;
  }

 private:
  /// Ranks a read by how unlikely it is to be ordered before what follows `to`. A read that is ordered ranks 0.
  static int distance(Stamp from, Stamp to, const Epochs& epochs) {
    if (from.time() < epochs.window) return 0;
    if (from.time() < epochs.operation) return 3;
    if (from.is(AccessKind::texture) || from.is_displaced_write()) return 5;
    if (from.time() < epochs.block) return 4;
    if (from.time() < epochs.barrier || from.thread() == to.thread()) return 0;
    return from.thread() / kLanes == to.thread() / kLanes ? 1 : 2;
  }
};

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

/// The cells of one region. They are as wide as the narrowest access to the region so far.
///
/// A read outside the `writes` footprint, or a copy outside the footprints that it could conflict with, cannot race
/// with anything earlier. Most never meet a later access that could race with them either. So they are deferred: each
/// is kept as one record, and written into the cells only when an access that must be checked overlaps them.
class Shadow {
 public:
  void defer_read(const Access& access, Stamp first_thread, const Epochs& epochs) {
    make_room(*access.region, epochs.window);
    deferred_span_.add(access.span, first_thread.time(), epochs.window);
    const bool scattered = access.pattern == Pattern::scattered;
    deferred_.push_back({first_thread, epochs, access.span, access.lanes, static_cast<u32>(scattered_.size()),
                         access.width, access.pattern, false});
    if (scattered) scattered_.push_back(access.offsets);
  }
  void defer_transfer(const Region& region, Span span, bool writes, Stamp stamp, const Epochs& epochs);

  /// Brings the cells of `span` up to date, and makes cells no wider than `width`, a power of two.
  void prepare(const Region& region, Span span, u32 width, Time window) {
    if (deferred_span_.overlaps(span, window)) apply_deferred(region, window);
    fit(region, width);
  }
  unsigned cell_shift() const { return shift_; }
  u32 cell_bytes() const { return 1U << shift_; }
  Cell* cells() const { return cells_.data(); }
  Cell& at(u64 offset) const { return cells_[offset >> shift_]; }

  Footprint reads, writes;

 private:
  struct Deferred {
    Stamp stamp;
    Epochs epochs;
    Span span;
    Mask lanes;   ///< 0 for a copy or fill
    u32 offsets;  ///< index into `scattered_`
    u32 width;
    Pattern pattern;
    bool writes;
  };
  static constexpr std::size_t kMostDeferred = 1 << 16;

  void make_room(const Region& region, Time window) {
    if (!deferred_span_.is_live(window) || deferred_.size() == kMostDeferred) apply_deferred(region, window);
  }
  void fit(const Region& region, u32 width) {
    if (region_size_ != region.size || width < cell_bytes() || cells_.size() == 0) refine(region, width);
  }
  void refine(const Region& region, u32 width);
  void apply_deferred(const Region& region, Time window);
  void apply_read(const Deferred& read);
  void apply_transfer(const Deferred& transfer);

  ZeroedArray<Cell> cells_;
  unsigned shift_ = 0;
  u32 region_size_ = 0;
  Footprint deferred_span_;
  std::vector<Deferred> deferred_;
  std::vector<Lanes<u32>> scattered_;
};

/// The widest cells that a copy of these bytes does not split.
inline u32 cell_width_for(Span span) { return 1U << std::countr_zero(span.begin | span.end | kWidestCell); }

}  // namespace gridmark::sim
