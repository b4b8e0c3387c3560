// The bytes that one side of a copy covers, and whether two such sets meet. Both the client and the server ask that.
#pragma once

#include <algorithm>
#include <optional>

#include "cuda/protocol/calls.h"

namespace gridmark {

/// Slices of rows of bytes. It is never empty, and its rows lie at rising addresses without overlapping.
struct StridedBytes {
  Address base = 0;
  Extent extent;
  std::uint64_t pitch = 0, slice_pitch = 0;

  static StridedBytes run(Address base, std::uint64_t bytes) { return {base, {bytes, 1, 1}, bytes, bytes}; }
  /// `side` is not an array. Its rows fit its pitch and, if there are several slices, its slices too.
  static StridedBytes of(const call::CopyEnd& side, const Extent& extent) {
    const std::uint64_t pitch = extent.height * extent.depth == 1 ? extent.width : side.pitch;
    return {side.address, extent, pitch, (extent.depth == 1 ? extent.height : side.rows_per_slice) * pitch};
  }

  Address row(std::uint64_t y, std::uint64_t z) const { return base + z * slice_pitch + y * pitch; }
  Address end() const { return row(extent.height - 1, extent.depth - 1) + extent.width; }
  std::uint64_t bytes() const { return extent.width * extent.height * extent.depth; }

  /// The first of the bytes that is at or after `address`.
  std::optional<Address> first_from(Address address) const {
    if (address <= base) return base;
    if (address >= end()) return std::nullopt;
    const std::uint64_t z = (address - base) / slice_pitch, y = (address - row(0, z)) / pitch;
    if (y < extent.height && address - row(y, z) < extent.width) return address;
    return y + 1 < extent.height ? row(y + 1, z) : row(0, z + 1);
  }

  bool operator==(const StridedBytes& other) const {
    return base == other.base && pitch == other.pitch && slice_pitch == other.slice_pitch &&
           extent.width == other.extent.width && extent.height == other.extent.height &&
           extent.depth == other.extent.depth;
  }
};

/// Whether some byte is in both. Rows that interleave with different pitches take a step each; all else takes a few.
inline bool overlap(StridedBytes a, StridedBytes b) {
  if (a.base > b.base) std::swap(a, b);
  // Where both have one stride, a byte that they share can be moved back by it, until it is in b's first slice or row.
  if (a.slice_pitch == b.slice_pitch) b.extent.depth = 1;
  if (a.pitch == b.pitch && a.extent.depth == 1 && b.extent.depth == 1) b.extent.height = 1;
  for (std::optional<Address> in_b = b.base; in_b;) {
    const std::optional<Address> in_a = a.first_from(*in_b);
    if (!in_a) return false;
    if (*in_a == *in_b) return true;
    in_b = b.first_from(*in_a);
  }
  return false;
}

/// How a copy's target lies to its source.
inline call::Overlap overlap_of_copy(const StridedBytes& to, const StridedBytes& from) {
  if (to == from) return call::Overlap::same_bytes;
  return overlap(to, from) ? call::Overlap::shifted : call::Overlap::none;
}

}  // namespace gridmark
