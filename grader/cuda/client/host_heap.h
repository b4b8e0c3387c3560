// Reads the blocks of glibc's malloc. The client makes it keep them all in one heap.
#pragma once

#include <unistd.h>

#include <algorithm>

#include "cuda/client/channel.h"

namespace gridmark::client {

inline std::uint64_t word_at(Address address) {
  std::uint64_t word = 0;
  std::memcpy(&word, from_bits<const void*>(address), sizeof word);
  return word;
}

/// The heap, as far as it reaches when this is made.
struct HostHeap {
  /// Each block is aligned to this. The word before a block holds its size, and flags in the lowest bits.
  static constexpr std::uint64_t kAlignment = 16, kHeaderBytes = sizeof(std::uint64_t);

  /// The client's first object is made before any of the program's.
  Address begin = address_of(&own_objects());
  Address end = std::max(begin, address_of(sbrk(0)));

  bool contains(Address address) const { return address >= begin && address < end; }

  /// How far it is from a block to the next. It is 0 if the word before `block` can be no block's size.
  std::uint64_t size_of(Address block) const {
    const std::uint64_t size = word_at(block - kHeaderBytes) / kAlignment * kAlignment;
    return size <= end - block ? size : 0;
  }

  /// A flag in the next block's header says so.
  bool is_in_use(Address block) const { return (word_at(block + size_of(block) - kHeaderBytes) & 1) != 0; }
};

}  // namespace gridmark::client
