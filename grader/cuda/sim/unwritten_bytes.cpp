#include "cuda/sim/unwritten_bytes.h"

#include <algorithm>
#include <utility>

namespace gridmark::sim {
namespace {

/// A bit for each byte of one lane's load.
struct Gaps {
  u32 needed = 0;    ///< the program surely uses them
  u32 doubtful = 0;  ///< it may only be moving a struct's padding
  u32 varied = 0;    ///< they read as the machine's poison, and the others as kPoison
  u32 carried = 0;   ///< they hold no value where they are stored either
};

bool has_any_value(const Region& region, u64 begin, u64 end) {
  return std::memchr(&region.written[begin], kHoldsValue, end - begin) != nullptr;
}

/// A program may copy a struct word by word. A word that has padding also has a member, or is narrow and beside one.
bool may_read_padding(const Region& region, u64 offset, u32 width) {
  constexpr u64 kWord = 8;
  const u64 element_bytes = region.label.element_bytes, end = offset + width;
  const bool is_short_gap = end == region.written.size() || region.written[end] != 0;
  const bool may_be_in_struct = element_bytes == 0 ? width < 4 || is_short_gap : element_bytes > width;
  const u64 from = may_be_in_struct ? offset / kWord * kWord : offset;
  const u64 to = may_be_in_struct ? std::clamp<u64>(from + kWord, end, region.written.size()) : end;
  return has_any_value(region, from, to);
}

/// Whether the load is part of a copy of something that has a value in part, as a struct with padding has.
bool copies_struct(const LoadUse& use, const Region& region, u64 offset, u32 width) {
  if (use.shape == CopyShape::loop) return region.unwritten < region.written.size();
  const u64 within = offset % region.size;
  return has_any_value(region, offset - std::min<u64>(use.bytes_before, within),
                       offset + std::min<u64>(u64{width} + use.bytes_after, region.size - within));
}

Gaps gaps_of(const Step& step, const Access& access, u32 offset) {
  const Region& region = *access.region;
  u32 missing = 0, unwritten = 0;
  for (u32 byte = 0; byte < access.width; ++byte) {
    missing |= region.written[offset + byte] != kHoldsValue ? 1U << byte : 0;
    unwritten |= region.written[offset + byte] == 0 ? 1U << byte : 0;
  }
  const LoadUse& use = step.use;
  const u32 used = missing & ~step.unused_bytes, copied = used & use.copied_bytes;
  Gaps gaps{.needed = access.need == Need::certain ? used : used & use.computed_bytes};
  gaps.doubtful = used & unwritten & ~use.copied_bytes & ~gaps.needed;
  if (copied != 0 && !copies_struct(use, region, offset, access.width))
    (use.shape == CopyShape::local_scalar ? gaps.needed : gaps.doubtful) |= copied;
  gaps.varied = gaps.needed;
  if (gaps.doubtful != 0 && !may_read_padding(region, offset, access.width)) gaps.varied |= gaps.doubtful & unwritten;
  gaps.carried = missing & use.copied_bytes & ~gaps.varied;
  return gaps;
}

Mask& has_met_gaps(const Warp& warp) { return warp.predicate(warp.launch->program.has_met_gaps); }

void load_for_copy(Warp& warp, const Instruction& instruction, Mask active) {
  const Step& step = warp.launch->program.steps[instruction.request.step];
  if (has_met_gaps(warp) != 0 && step.use.gaps) warp.set_all(*step.use.gaps, active, 0);
  step.plain_access(warp, instruction, active);
}

void mark_carried_gaps(const Warp& warp, const Instruction& store, const Step& step, Mask active) {
  const Request& request = store.request;
  const Value base{store.slots[0], request.reach == Reach::shared ? Width::word : Width::double_word};
  const Lanes<Address> addresses = AddressOperand{base, store.immediate}.generic(warp);
  for (const unsigned lane : lanes_of(active)) {
    Region* const region = warp.launch->find(addresses[lane]);
    if (region == nullptr || !permits(*region, request)) continue;
    // The pages of a sample know only whether a byte was written.
    if (region->space == ptx::Space::global && warp.machine().pager != nullptr) continue;
    const u64 offset = addresses[lane] - region->base;
    if (offset >= region->size || request.width > region->size - offset) continue;
    const u64 own_copy = region->space == ptx::Space::local ? u64{warp.thread(lane)} * region->size : 0;
    for (const CarriedByte& byte : step.carried) {
      const u64 gaps = warp.get(byte.gaps, lane), at = own_copy + offset + byte.to;
      if ((gaps >> byte.from & 1) == 0) continue;
      if (!byte.is_one_of_several || region->bytes[at] == std::byte{kPoison}) region->mark_copied_gap(at);
      // The next value to come here may take another path, on which nothing would clear this gap.
      if (byte.is_one_of_several) warp.set(byte.gaps, lane, gaps & ~(u64{1} << byte.from));
    }
  }
}

void store_for_copy(Warp& warp, const Instruction& instruction, Mask active) {
  const Step& step = warp.launch->program.steps[instruction.request.step];
  step.plain_access(warp, instruction, active);
  if (has_met_gaps(warp) != 0) mark_carried_gaps(warp, instruction, step, active);
}

}  // namespace

void read_checking_values(Access& access, std::byte* data) {
  const Warp& warp = *access.warp;
  const Region& region = *access.region;
  const Step& step = warp.launch->program.steps[access.step];
  Mask needing = 0, doubtful = 0;
  for (const unsigned lane : lanes_of(access.lanes)) {
    const u32 offset = access.offsets[lane];
    std::byte* const out = data + std::size_t{lane} * access.width;
    region.read(offset, access.width, out);
    if (region.holds_values(offset, access.width)) continue;
    const Gaps gaps = gaps_of(step, access, offset);
    for (const unsigned byte : lanes_of(gaps.varied)) region.read(offset + byte, 1, out + byte, warp.machine().poison);
    if (gaps.needed != 0) needing |= kLaneBit[lane];
    if (gaps.needed == 0 && gaps.doubtful != 0) doubtful |= kLaneBit[lane];
    if (gaps.carried == 0 || !step.use.gaps) continue;
    warp.set(*step.use.gaps, lane, gaps.carried);
    has_met_gaps(warp) = kAllLanes;
  }
  if (doubtful != 0) report_unwritten(access, doubtful);
  access.need = Need::certain;
  if (needing != 0) report_unwritten(access, needing);
}

void carry_gaps(Instruction& instruction, Step& step) {
  step.plain_access = std::exchange(instruction.run, instruction.request.writes ? store_for_copy : load_for_copy);
}

}  // namespace gridmark::sim
