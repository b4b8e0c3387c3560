#include "cuda/sim/checks/race_checker.h"

#include <fmt/format.h>

#include "cuda/sim/warp.h"

namespace gridmark::sim {
namespace {

bool holds(const Region& region, u32 offset, const std::byte* value, u32 count) {
  return std::memcmp(&region.bytes[offset], value, count) == 0 && region.is_written(offset, count);
}

Cause race_cause(int line, int earlier_line, bool harmless, const Region& region) {
  return {FindingKind::race, harmless ? SeverityRule::warning : SeverityRule::error, line != 0 ? line : earlier_line,
          line != 0 ? earlier_line : 0, region.label.name};
}

/// Whether this lane stores the value that its location already has, counting lower lanes of the same store as done.
bool repeats_earlier_lane(const Access& access, unsigned lane, u32 part, u32 count) {
  const auto value = [&](unsigned of) { return access.stored + std::size_t{of} * access.width + part; };
  for (unsigned other = lane; other-- > 0;) {
    if (has_lane(access.lanes, other) && access.offsets[other] == access.offsets[lane])
      return std::memcmp(value(other), value(lane), count) == 0;
  }
  return holds(*access.region, access.offsets[lane] + part, value(lane), count);
}

enum class Hazard : std::uint8_t {
  two_writes,
  read_too_soon,
  within_a_line,
  refilled_too_soon,  ///< a barrier lies between the two lines, so the write is from the loop's next iteration
};

Wording explain(Relation relation, Hazard hazard, bool through_texture, bool shared) {
  if (relation == Relation::other_stream) {
    return {"on streams that nothing orders", "put both on one stream, or make one wait with cudaStreamWaitEvent"};
  }
  if (through_texture) {
    return {"in the same launch",
            "a texture must not change while a kernel reads it: read one buffer and write another"};
  }
  if (relation == Relation::other_block) {
    return {"and nothing orders two blocks",
            "only the end of a launch orders blocks: let one block do all the reading and writing of an element, or "
            "write to a second buffer; what all blocks add to is cleared before the launch"};
  }
  const char* help =
      "a thread must not overwrite what others still read: write to a second buffer, or split the step into two "
      "launches";
  if (hazard == Hazard::two_writes) {
    help = "give each element one thread that writes it, or combine the values with an atomic";
  } else if (shared && hazard == Hazard::within_a_line) {
    help =
        "one thread stores what another still has to read: a __syncthreads() belongs between the rounds of the loop, "
        "or between the read and the store";
  } else if (shared) {
    help = hazard == Hazard::read_too_soon
               ? "all threads must have finished with the upper line before any starts on the lower: a __syncthreads() "
                 "belongs between them"
               : "a fast thread goes round the loop and fills the tile again while others still read it: each round "
                 "needs a second __syncthreads(), after the reads";
  }
  return {relation == Relation::same_warp ? "in one warp, whose lanes need not run in step"
                                          : "with no barrier between them",
          help};
}

}  // namespace

inline Shadow& RaceChecker::shadow_of(const Region& region) {
  if (region.id >= shadows_.size()) [[unlikely]]
    shadows_.resize(region.id + 1);
  std::unique_ptr<Shadow>& shadow = shadows_[region.id];
  if (!shadow) [[unlikely]]
    shadow = std::make_unique<Shadow>();
  return *shadow;
}

inline bool RaceChecker::conflicts(Stamp earlier, Stamp now, Time window) {
  if (earlier.time() < window) return false;
  if (earlier.is(AccessKind::atomic) && now.is(AccessKind::atomic)) return false;
  // The texture cache does not see a launch's own writes, whatever barriers there are.
  const bool through_texture = earlier.is(AccessKind::texture) || now.is(AccessKind::texture);
  if (through_texture && earlier.time() >= order_.epochs().operation) return true;
  return !order_.ordered(earlier.time(), earlier.thread(), now.thread());
}

inline void RaceChecker::read(Cell& cell, const CellAccess& touch, const Epochs& epochs) {
  if (conflicts(cell.write, touch.stamp, epochs.window)) report(touch, false, cell.write, true, cell.write.unchanged());
  const Stamp displaced = cell.distant_read;
  if (touch.stamp.is(AccessKind::atomic) && displaced.is_displaced_write() &&
      conflicts(displaced, touch.stamp, epochs.window)) {
    report(touch, false, displaced, true, displaced.unchanged());
  }
  cell.remember_read(touch.stamp, epochs);
}

inline void RaceChecker::write(Cell& cell, const CellAccess& touch, bool equal, Time window) {
  Stamp stamp = touch.stamp;
  if (conflicts(cell.write, stamp, window)) {
    report(touch, true, cell.write, true, equal);
    // If either of two unordered writes changed the value, a later read may see it change.
    if (!cell.write.unchanged()) stamp = stamp.with_unchanged(false);
  } else if (cell.write.time() >= order_.epochs().barrier && !cell.write.unchanged()) {
    stamp = stamp.with_unchanged(false);  // a repeat of a write that changed the value counts as a change too
  }
  for (const Stamp earlier : {cell.read, cell.distant_read}) {
    if (conflicts(earlier, stamp, window))
      report(touch, true, earlier, earlier.is_displaced_write(), touch.stamp.unchanged());
  }
  // Atomics do not race with each other, so the plain write that this atomic replaces must still be remembered.
  if (stamp.is(AccessKind::atomic) && cell.write.is(AccessKind::plain) && cell.write.time() >= window) {
    cell.distant_read = cell.write.as_displaced_write();
  }
  cell.write = stamp;
}

void RaceChecker::check_reads(Shadow& shadow, const Access& access, Stamp first_thread, const Epochs& epochs) {
  Cell* const cells = shadow.cells();
  const u32 shift = shadow.cell_shift(), width = access.width;
  for (const unsigned lane : lanes_of(access.lanes)) {
    const u32 end = access.offsets[lane] + width;
    for (u32 offset = end - width; offset < end; offset += 1U << shift)
      read(cells[offset >> shift], {*access.region, offset, first_thread.of_lane(lane)}, epochs);
  }
}

template <class Word>
void RaceChecker::check_writes(Shadow& shadow, const Access& access, Stamp first_thread, Time window) {
  const Region& region = *access.region;
  Cell* const cells = shadow.cells();
  const std::byte *const bytes = region.bytes.data(), *const stored = access.stored;
  const u8* const written = region.unwritten == 0 ? nullptr : region.written.data();
  const u32 width = access.width;
  for (u32 part = 0; part < width; part += sizeof(Word)) {
    for (const unsigned lane : lanes_of(access.lanes)) {
      const u32 offset = access.offsets[lane] + part;
      Cell& cell = cells[offset / sizeof(Word)];
      // Stores never split a cell, so its first byte tells whether it is initialised.
      const bool unchanged = (written == nullptr || written[offset] != 0) &&
                             read_as<Word>(bytes + offset) == read_as<Word>(stored + lane * width + part);
      const Stamp stamp = first_thread.of_lane(lane).with_unchanged(unchanged);
      if (cell.write.time() < window && cell.read.time() < window) [[likely]] {
        cell.write = stamp;
        continue;
      }
      const bool other_lane = cell.write.time() == stamp.time() && cell.write.thread() != stamp.thread() &&
                              cell.write.thread() / kLanes == access.warp->index;
      write(cell, {region, offset, stamp},
            other_lane ? repeats_earlier_lane(access, lane, part, sizeof(Word)) : unchanged, window);
    }
  }
}

[[gnu::noinline]] void RaceChecker::check(Shadow& shadow, const Access& access, Stamp first_thread,
                                          const Epochs& epochs) {
  shadow.prepare(*access.region, access.span, access.width, epochs.window);
  switch (access.writes ? shadow.cell_bytes() : 0) {
    case 0: check_reads(shadow, access, first_thread, epochs); break;
    case 1: check_writes<u8>(shadow, access, first_thread, epochs.window); break;
    case 2: check_writes<u16>(shadow, access, first_thread, epochs.window); break;
    case 4: check_writes<u32>(shadow, access, first_thread, epochs.window); break;
    default: check_writes<u64>(shadow, access, first_thread, epochs.window);
  }
  log_repeats(*access.region);
}

void RaceChecker::on_access(const Access& access) {
  const Region& region = *access.region;
  // Any write to a read-only array is reported separately, so reads of such an array need no history.
  if ((region.label.read_only && !access.writes) || (region.reserved && access.kind != AccessKind::atomic)) return;
  Epochs epochs = order_.epochs();
  if (region.space == ptx::Space::shared) epochs.window = epochs.barrier;

  Shadow& shadow = shadow_of(region);
  const Stamp first_thread(order_.now(), access.warp->thread(0), access.kind, access.line);
  if (access.writes || shadow.writes.overlaps(access.span, epochs.window)) {
    check(shadow, access, first_thread, epochs);
  } else {
    shadow.defer_read(access, first_thread, epochs);
  }
  (access.writes ? shadow.writes : shadow.reads).add(access.span, order_.now(), epochs.window);
  if (access.kind == AccessKind::atomic) order_.note_atomic(access);
}

void RaceChecker::on_transfer(const Region& region, u64 offset, u64 bytes, const std::byte* stored) {
  const bool writes = stored != nullptr;
  if (region.label.read_only && !writes) return;
  const Epochs& epochs = order_.epochs();
  const Span span{static_cast<u32>(offset), static_cast<u32>(offset + bytes)};
  const Stamp stamp(order_.now(), 0, AccessKind::plain, 0);
  Shadow& shadow = shadow_of(region);
  const bool clear =
      !shadow.writes.overlaps(span, epochs.window) && !(writes && shadow.reads.overlaps(span, epochs.window));
  (writes ? shadow.writes : shadow.reads).add(span, order_.now(), epochs.window);
  if (clear) {
    const bool unchanged = writes && holds(region, span.begin, stored, bytes);
    return shadow.defer_transfer(region, span, writes, stamp.with_unchanged(unchanged), epochs);
  }
  shadow.prepare(region, span, cell_width_for(span), epochs.window);
  const u32 step = shadow.cell_bytes();
  for (u32 at = span.begin; at < span.end; at += step) {
    if (writes) {
      const bool unchanged = holds(region, at, stored + (at - span.begin), step);
      write(shadow.at(at), {region, at, stamp.with_unchanged(unchanged)}, unchanged, epochs.window);
    } else {
      read(shadow.at(at), {region, at, stamp}, epochs);
    }
  }
  log_repeats(region);
}

void RaceChecker::log_repeats(const Region& region) {
  if (last_race_ && repeats_ > 0) {
    log_.add(race_cause(last_race_->line, last_race_->earlier_line, last_race_->harmless, region), repeats_,
             [] { return Wording{}; });  // the first report of this race gave the wording
  }
  last_race_.reset();
  repeats_ = 0;
}

[[gnu::noinline]] void RaceChecker::report(const CellAccess& touch, bool writes, Stamp earlier, bool earlier_writes,
                                           bool harmless) {
  const int line = touch.stamp.line(), earlier_line = earlier.line();
  if (last_race_ == RaceKey{line, earlier_line, harmless}) {
    ++repeats_;
    return;
  }
  log_repeats(touch.region);
  last_race_ = {line, earlier_line, harmless};
  log_.add(race_cause(line, earlier_line, harmless, touch.region), 1, [&] {
    const auto verb = [](Stamp stamp, bool is_write) {
      return is_write ? "writes" : stamp.is(AccessKind::texture) ? "fetches" : "reads";
    };
    const auto place = [](int at) { return at == 0 ? "" : fmt::format(" on line {}", at); };
    const bool barrier_between =
        std::min(line, earlier_line) < barrier_line_ && barrier_line_ < std::max(line, earlier_line);
    const Hazard hazard = writes && earlier_writes ? Hazard::two_writes
                          : line == earlier_line   ? Hazard::within_a_line
                          : barrier_between        ? Hazard::refilled_too_soon
                                                   : Hazard::read_too_soon;
    Wording wording = explain(order_.relation(earlier.time(), earlier.thread(), touch.stamp.thread()), hazard,
                              earlier.is(AccessKind::texture) || touch.stamp.is(AccessKind::texture),
                              touch.region.space == ptx::Space::shared);
    wording.message = fmt::format(
        "{} {} {}{}, which {} {}{}, {}{}", order_.describe(touch.stamp.time(), touch.stamp.thread()),
        verb(touch.stamp, writes), touch.region.describe_element(touch.offset, shadow_of(touch.region).cell_bytes()),
        place(line), order_.describe(earlier.time(), earlier.thread()), verb(earlier, earlier_writes),
        place(earlier_line), wording.message, harmless ? "; the value is the same either way" : "");
    // The label on the upper line says "one thread", so that the two labels read in order.
    const bool first = line <= earlier_line;
    wording.label = fmt::format("{} {} it", first ? "one thread" : "another", verb(touch.stamp, writes));
    wording.other_label = fmt::format("{} {} it", first ? "another" : "one thread", verb(earlier, earlier_writes));
    return wording;
  });
}

}  // namespace gridmark::sim
