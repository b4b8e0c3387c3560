#pragma once

#include <algorithm>
#include <optional>

#include "cuda/sim/observer.h"
#include "cuda/sim/sampling/contents.h"

namespace gridmark::sim {

/// What making pages has cost so far.
struct PagingCost {
  u64 pages = 0;
  u64 system_pages = 0;  ///< of the operating system, each of which takes a fault
  u64 bytes = 0;         ///< an estimate of the memory that they take, with the checkers' records of them
};

/// Keeps a Region of global memory whose pages are made from a description when they are first touched, and knows which
/// of its bytes are unknown. The interpreter reads and writes the Region as it would any other.
class PagedRegion {
 public:
  /// The first `bytes_made` bytes of the region are taken as they are.
  PagedRegion(Region& region, SharedContents contents, u64 bytes_made = 0);

  Region& region;

  /// Makes the pages that these bytes lie in.
  void touch(u64 begin, u64 end, PagingCost& cost) {
    for (u32 number = begin / kPageBytes; u64{number} * kPageBytes < end; ++number) {
      if (places_[number] == 0) make(number, cost);
    }
  }
  /// The next three are for accesses whose pages have been made.
  Mask unknown_lanes(const Access& access) const;
  bool has_unknown(u64 begin, u64 end) const;
  void note_store(const Access& access, Mask unknown_lanes, u32 launch);

  /// What the region holds now, in at least the bytes of `box`.
  SharedContents snapshot(const StridedBytes& box) const;
  void apply(const BoxCopy& copy);
  /// Makes every byte unknown, except those that `launch` stored.
  void forget(std::optional<u32> launch);
  bool may_have_unknown() const { return contents_->has_unknown || (region.unwritten == 0 && !contents_->all_written); }

  /// What a page holds now. This does not make it.
  Page page(u32 number) const;
  /// The numbers of the pages that kernels have stored to, in order.
  std::vector<u32> stored_pages() const;
  /// The line of the last store to the page that holds this byte, or 0.
  int storing_line(u64 offset) const;

 private:
  struct PageState {
    u32 number;
    u32 launch = 0;  ///< the last to store to it
    int line = 0;
    bool differs = false;  ///< from `contents_`
    ByteMask unknown = 0;
    ByteMask stored = 0;  ///< by `launch`
  };

  const PageState* find(u64 number) const { return places_[number] == 0 ? nullptr : &states_[places_[number] - 1]; }
  u32 bytes_in(u32 number) const { return std::min<u64>(kPageBytes, region.size - u64{number} * kPageBytes); }
  PageState& add(u32 number);
  void make(u32 number, PagingCost& cost);
  void put(PageState& state, const Page& page);
  /// The places in `states_` of the pages that have been made between the box's ends.
  std::vector<u32> made_in(const StridedBytes& box) const;

  SharedContents contents_;  ///< of the pages that have not been made
  ZeroedArray<u32> places_;  ///< for each page, one more than its place in `states_`; 0 if it has not been made
  std::vector<PageState> states_;
  ZeroedArray<u64> ever_made_;  ///< a bit for each page; one word covers a page of the operating system
};

}  // namespace gridmark::sim
