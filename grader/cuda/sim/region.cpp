#include "cuda/sim/region.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "support/text.h"

namespace gridmark::sim {
namespace {

/// Eight flags at a time: multiplying sums their lowest bits in the top byte.
u64 count_unwritten(const u8* flags, u64 count) {
  constexpr u64 kLowestBits = 0x0101010101010101;
  u64 written = 0, i = 0;
  for (; i + sizeof(u64) <= count; i += sizeof(u64))
    written += (read_as<u64>(flags + i) & kLowestBits) * kLowestBits >> 56;
  for (; i < count; ++i) written += flags[i] & kHoldsValue;
  return count - written;
}

}  // namespace

Region::Region(ptx::Space space, Address base, u32 size, ArrayLabel label, u32 copies)
    : space(space),
      base(base),
      size(size),
      label(std::move(label)),
      bytes(u64{size} * copies),
      written(u64{size} * copies),
      unwritten(u64{size} * copies) {}

void Region::read(u64 offset, u64 count, std::byte* out, u8 poison) const {
  std::memcpy(out, &bytes[offset], count);
  if (unwritten == 0) return;
  const u8* flags = &written[offset];
  if (!zeroed) {
    for (u64 i = 0; i < count; ++i) out[i] = flags[i] == 0 ? std::byte{poison} : out[i];
  }
  if (poison == kPoison) return;
  // A gap that was copied from zeroed memory stays a zero.
  for (u64 i = 0; i < count; ++i)
    out[i] = flags[i] == kCopiedGap && out[i] == std::byte{kPoison} ? std::byte{poison} : out[i];
}

void Region::write(u64 offset, u64 count, const std::byte* in) {
  std::memcpy(&bytes[offset], in, count);
  mark(offset, count, true);
}

/// `mark` leaves the flags as they were when one write fills the whole region. This sets them, before they are needed.
void Region::update_flags() {
  if (unwritten == 0 && written[0] != kHoldsValue) std::memset(written.data(), 1, written.size());
}

void Region::mark(u64 offset, u64 count, bool holds_value) {
  // Skip the flags when the whole region is filled, so that a huge __device__ array costs only the pages it uses.
  if (holds_value && count == written.size() && unwritten == count) unwritten = 0;
  if (holds_value && unwritten == 0) return;
  update_flags();
  u8* flags = &written[offset];
  unwritten -= count_unwritten(flags, count);
  std::memset(flags, holds_value ? 1 : 0, count);
  if (!holds_value) unwritten += count;
}

void Region::mark_copied_gap(u64 offset) {
  update_flags();
  unwritten += written[offset] & kHoldsValue;
  written[offset] = kCopiedGap;
  has_copied_gaps_ = true;
}

void Region::copy_from(u64 offset, const Region& source, u64 source_offset, u64 count) {
  std::memmove(&bytes[offset], &source.bytes[source_offset], count);
  if (source.unwritten == 0 || (source.zeroed && !zeroed)) return mark(offset, count, true);
  update_flags();
  u8* flags = &written[offset];
  unwritten -= count_unwritten(flags, count);
  std::memmove(flags, &source.written[source_offset], count);
  unwritten += count_unwritten(flags, count);
  has_copied_gaps_ = has_copied_gaps_ || source.has_copied_gaps_;
  if (!zeroed || source.zeroed) return;
  // What held no value in the source is no zero here either.
  for (u64 i = 0; i < count; ++i) bytes[offset + i] = flags[i] == 0 ? std::byte{kPoison} : bytes[offset + i];
}

void Region::forget() {
  if (zeroed) bytes.clear();
  if (!std::exchange(has_copied_gaps_, false) && unwritten == written.size()) return;
  written.clear();
  unwritten = written.size();
}

std::string Region::describe() const {
  const char* kind = space == ptx::Space::shared ? "shared " : space == ptx::Space::local ? "local " : "";
  if (space == ptx::Space::constant) kind = "constant ";
  if (label.extents.empty()) return fmt::format("{}{} ({} bytes)", kind, label.name, size);
  const std::vector<u64>& extents = label.extents;
  std::string shape =
      extents.size() == 1 ? counted(extents[0], "element") : fmt::format("{}", fmt::join(extents, " x "));
  if (extents.size() == 2 || extents.size() == 3) {
    shape = fmt::format("{}{} of {}", extents.size() == 3 ? counted(extents[0], "plane") + " of " : "",
                        counted(extents[extents.size() - 2], "row"), counted(extents.back(), "element"));
  }
  return fmt::format("{}{} ({})", kind, label.name, shape);
}

std::string Region::describe_element(s64 offset, u32 width) const {
  const auto element_bytes = static_cast<s64>(label.element_bytes != 0 ? label.element_bytes : width);
  s64 index = (offset >= 0 ? offset : offset - element_bytes + 1) / element_bytes;
  if (label.extents.empty() && element_bytes == size && index == 0) return label.name;
  if (label.extents.empty() || (index < 0 && label.extents.size() > 1)) {
    return fmt::format("element {} of {}", index, label.name);
  }
  std::vector<s64> indices(label.extents.size());
  for (std::size_t axis = indices.size() - 1; axis > 0; --axis) {
    const s64 extent = std::max<s64>(1, static_cast<s64>(label.extents[axis]));
    indices[axis] = index % extent;
    index /= extent;
  }
  indices[0] = index;
  return fmt::format("{}[{}]", label.name, fmt::join(indices, "]["));
}

}  // namespace gridmark::sim
