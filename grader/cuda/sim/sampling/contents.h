// At full size an array has hundreds of megabytes, of which a sample of blocks touches a few. So what an array holds is
// kept as a description, such as "random values" or "a copy of that array as it was", and worked out where it is
// needed.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "cuda/protocol/strided_bytes.h"
#include "cuda/sim/lanes.h"

namespace gridmark::sim {

constexpr u32 kPageBytes = 64;

/// One bit for each byte of a Page.
using ByteMask = u64;
constexpr ByteMask kWholePage = ~ByteMask{0};

/// Consecutive bytes of an array. An unknown byte counts as written.
struct Page {
  std::array<std::byte, kPageBytes> bytes{};
  ByteMask written = 0, unknown = 0;
};

/// A description of an array's bytes. It never changes, so copies share it.
struct Contents {
  /// Gives the kPageBytes that start at any offset. Those past the array's end mean nothing.
  std::function<Page(u64 offset)> read;
  bool all_written = true;
  bool has_unknown = false;
  u32 parts = 1;  ///< the most descriptions that one `read` consults
};
using SharedContents = std::shared_ptr<const Contents>;

/// Fills a span with the elements that start at an index.
using Generator = std::function<void(u64 first_element, std::span<std::byte> out)>;

SharedContents unwritten_contents();
SharedContents unknown_contents();
SharedContents filled_contents(std::byte value);
SharedContents stored_contents(std::vector<std::byte> bytes);
/// `element_bytes` is a power of two, up to 8.
SharedContents generated_contents(u32 element_bytes, Generator generate);
/// `base`, but for these pages, which are given by their numbers.
SharedContents patched_contents(SharedContents base, std::map<u32, Page> pages, bool all_written);

/// A copy of the box `from` of `source` into the box `to` of some array. Their addresses are offsets.
struct BoxCopy {
  SharedContents source;
  StridedBytes from, to;

  /// Applies the copy to the bytes of the target array that start at `offset`. Returns the bytes that it replaced.
  ByteMask paste(u64 offset, Page& page) const;
};

/// `below` after the copy, in an array of `size` bytes. If the description would be too slow to read, all is unknown.
SharedContents copied_contents(SharedContents below, const BoxCopy& copy, u64 size);

}  // namespace gridmark::sim
