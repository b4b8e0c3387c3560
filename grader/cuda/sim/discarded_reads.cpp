#include "cuda/sim/discarded_reads.h"

namespace gridmark::sim {
namespace {

/// A collective's TempStorage is a struct, or is laid over bytes or over dynamic shared memory.
bool may_be_temp_storage(const Region& region) {
  const ArrayLabel& label = region.label;
  const bool has_numbers = !label.extents.empty() && label.element_bytes > 1 && label.element_bytes <= sizeof(u64);
  return region.space == ptx::Space::shared && (region.dynamic || !has_numbers);
}

/// The libraries copy a struct's padding along with its members, and nvcc does not say which is which. Padding shares
/// its access, or its 8-byte word, with a member. So does the last of an array's numbers, but that gap is the only one.
bool may_be_padding(const Region& region, u32 offset, u32 width) {
  constexpr u32 kLargestLoneStruct = 32;
  const bool has_other_gaps = region.unwritten > width || region.size <= kLargestLoneStruct;
  const u32 begin = has_other_gaps ? offset - offset % sizeof(u64) : offset;
  return std::memchr(&region.written[begin], 1, offset + width - begin) != nullptr;
}

}  // namespace

Mask lanes_needing_values(const Step& step, const Access& access, Mask lanes) {
  if (!step.in_library) return lanes;
  const Region& region = *access.region;
  if (may_be_temp_storage(region)) return 0;
  for (const unsigned lane : lanes_of(lanes)) {
    if (may_be_padding(region, access.offsets[lane], access.width)) lanes &= ~kLaneBit[lane];
  }
  return lanes;
}

}  // namespace gridmark::sim
