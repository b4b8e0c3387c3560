// The cells of one region, all as wide as the narrowest access to it so far. Time and memory follow the cells that
// threads touch: those are in small pages, and a copy or fill keeps one cell for each run of bytes that it leaves
// alike. Shared memory is small and busy, so its cells are one array.
#pragma once

#include <functional>
#include <map>

#include "cuda/sim/checks/history.h"

namespace gridmark::sim {

constexpr u32 kWidestCell = 8;

/// The widest cells that a copy of these bytes does not split.
inline u32 cell_width_for(Span span) { return 1U << std::countr_zero(span.begin | span.end | kWidestCell); }
/// The same for an access, whose offsets need not be multiples of its width if its array's start is not.
inline u32 cell_width_for(Span span, u32 width) { return 1U << std::countr_zero(span.begin | width); }

class CellTable {
 public:
  explicit CellTable(History& history) : history_(history) {}

  /// Makes cells no wider than `width`, a power of two. Call this before using any.
  void fit(const Region& region, u32 width, Time window) {
    if (runs_changed_ != 0 && runs_changed_ < window) drop_runs();
    if (region_size_ != region.size || width < cell_bytes()) refine(region, width);
  }
  unsigned cell_shift() const { return shift_; }
  u32 cell_bytes() const { return 1U << shift_; }

  /// All the cells, or null if they are in pages.
  Cell* array() const { return array_.data(); }
  Cell& in_page(u32 index) {
    if (index / kPageCells != last_.number) last_ = page(index / kPageCells);
    return last_.cells[index % kPageCells];
  }
  Cell& at(u32 offset) { return array() != nullptr ? array_[offset >> shift_] : in_page(offset >> shift_); }

  /// For a copy or fill at time `now`: calls `use` for the cells that together stand for `span`, with the bytes of
  /// each.
  void for_each_in(Span span, Time now, const std::function<void(Cell&, Span)>& use);

 private:
  static constexpr u32 kPageCells = 32, kNoPage = ~u32{0};
  struct Page {
    u32 number = kNoPage;
    Cell* cells = nullptr;
  };
  /// A hash table with open addressing, and the memory of its pages.
  struct Pages {
    std::vector<Page> slots = std::vector<Page>(2);
    std::size_t count = 0;
    /// A cell is read before it is written, which in lazily zeroed memory would cost two page faults.
    std::vector<std::vector<Cell>> pools;
    std::size_t cells_left = 0;  ///< in the last pool

    Page& slot_for(u32 number);
    Page add(u32 number);
  };

  Page page(u32 number);
  void refine(const Region& region, u32 width);
  void refine_array(const Region& region, unsigned shift);
  void refine_pages(unsigned shift);
  std::map<u32, Cell>::iterator split_run(u32 offset);
  void drop_runs();

  History& history_;
  unsigned shift_ = 0;
  u32 region_size_ = 0;
  ZeroedArray<Cell> array_;
  Pages pages_;
  Page last_;
  std::map<u32, Cell> runs_;  ///< by first byte, each up to the next; a new page starts as a copy of them
  Time runs_changed_ = 0;
};

}  // namespace gridmark::sim
