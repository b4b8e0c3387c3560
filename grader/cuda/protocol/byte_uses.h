#pragma once

#include <unordered_map>

#include "cuda/protocol/byte_set.h"
#include "cuda/protocol/calls.h"

namespace gridmark {

/// The bytes that a launch, a copy or a fill uses of mirrored memory, or that callbacks use of any.
struct ByteUses {
  static constexpr std::uint32_t kPageBytes = 4096;

  struct Page {
    ByteSet read, written;
    ByteSet signals;  ///< flags, through which a running kernel or callback may talk to the host

    bool conflicts(ByteRun run, bool writes) const { return written.meets(run) || (writes && read.meets(run)); }
    void remove(ByteRun run) {
      for (ByteSet* bytes : {&read, &written, &signals}) bytes->remove(run);
    }
  };
  using Kind = ByteSet Page::*;

  /// Calls `use(page, run)` for the range's part in each page.
  template <class Use>
  static void for_each_page(MemoryRange range, Use use) {
    const Address end = range.base + range.bytes;
    for (Address at = range.base; at < end;) {
      const Address page = at / kPageBytes * kPageBytes, stop = std::min(end, page + kPageBytes);
      use(page, ByteRun{static_cast<std::uint32_t>(at - page), static_cast<std::uint32_t>(stop - page)});
      at = stop;
    }
  }

  void add(MemoryRange range, Kind kind) {
    for_each_page(range, [&](Address page, ByteRun run) { (pages[page].*kind).add(run); });
  }

  std::unordered_map<Address, Page> pages;  ///< by first address
};

}  // namespace gridmark
