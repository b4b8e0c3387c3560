#include "sim/checks/race_checker.h"

#include <fmt/core.h>

#include "sim/warp.h"

namespace gridmark::sim {
namespace {

bool same_bytes(const std::byte* a, const std::byte* b, u32 count) {
  if (count == 4) return read_as<u32>(a) == read_as<u32>(b);
  return count == 8 ? read_as<u64>(a) == read_as<u64>(b) : std::memcmp(a, b, count) == 0;
}

/// Stores never split a cell, so its first byte tells whether it is initialised.
bool holds(const Region& region, u32 offset, const std::byte* value, u32 count) {
  return same_bytes(&region.bytes[offset], value, count) && region.written[offset] != 0;
}

/// Whether an earlier lane of the same store, which has not reached memory yet, has the same value for the same place.
bool repeats_earlier_lane(const Access& access, unsigned lane, u32 part, u32 count) {
  const auto value = [&](unsigned of) { return access.stored + std::size_t{of} * access.width + part; };
  for (unsigned other = lane; other-- > 0;) {
    if (has_lane(access.lanes, other) && access.offsets[other] == access.offsets[lane])
      return same_bytes(value(other), value(lane), count);
  }
  return holds(*access.region, access.offsets[lane] + part, value(lane), count);
}

Wording explain(Relation relation, bool through_texture, bool shared) {
  if (relation == Relation::other_stream) {
    return {"on streams that nothing orders", "put both on one stream, or make one wait with cudaStreamWaitEvent"};
  }
  if (through_texture) {
    return {"in the same launch",
            "a texture must not change while a kernel reads it: read one buffer and write another"};
  }
  if (relation == Relation::other_block) {
    return {"and nothing orders two blocks",
            "only the end of a launch orders blocks: give each element one owner, or write to a second buffer"};
  }
  return {relation == Relation::same_warp ? "in one warp, whose lanes need not run in step"
                                          : "with no barrier between them",
          shared ? "put a __syncthreads() between filling a tile and reading it, and another before filling it again"
                 : "a thread must not overwrite what others still read: write to a second buffer, or split the step "
                   "into two launches"};
}

}  // namespace

Shadow& RaceChecker::shadow_of(const Region& region) {
  if (region.id >= shadows_.size()) [[unlikely]]
    shadows_.resize(region.id + 1);
  return shadows_[region.id];
}

inline bool RaceChecker::conflicts(Stamp earlier, Stamp now, Time window) {
  if (earlier.time < window) return false;
  if (earlier.is(AccessKind::atomic) && now.is(AccessKind::atomic)) return false;
  // The texture cache does not see a launch's own writes, whatever barriers there are.
  const bool through_texture = earlier.is(AccessKind::texture) || now.is(AccessKind::texture);
  if (through_texture && earlier.time >= order_.epochs().operation) return true;
  return !order_.ordered(earlier.time, earlier.thread, now.thread);
}

inline void RaceChecker::read(Shadow& shadow, const Touch& touch, const Epochs& epochs) {
  Cell& cell = shadow.at(touch.offset);
  if (conflicts(cell.write, touch.stamp, epochs.window))
    report(touch, false, cell.write, true, cell.write.unchanged != 0);
  shadow.remember_read(cell, touch.stamp, epochs);
}

inline void RaceChecker::write(Cell& cell, const Touch& touch, bool equal, Time window) {
  Stamp stamp = touch.stamp;
  if (conflicts(cell.write, stamp, window)) {
    report(touch, true, cell.write, true, equal);
  } else if (cell.write.time >= order_.epochs().barrier && cell.write.thread == stamp.thread) {
    // Storing a new value twice does not make it an old one.
    stamp.unchanged &= cell.write.unchanged;
  }
  for (const Stamp earlier : {cell.read, cell.distant_read}) {
    if (conflicts(earlier, stamp, window)) report(touch, true, earlier, false, touch.stamp.unchanged != 0);
  }
  cell.write = stamp;
}

void RaceChecker::check_reads(Shadow& shadow, const Access& access, Stamp first_thread, const Epochs& epochs) {
  shadow.prepare(*access.region, access.width);
  const u32 step = shadow.cell_bytes();
  for (const unsigned lane : lanes_of(access.lanes)) {
    Stamp stamp = first_thread;
    stamp.thread += lane;
    for (u32 part = 0; part < access.width; part += step)
      read(shadow, {*access.region, access.offsets[lane] + part, stamp}, epochs);
  }
}

void RaceChecker::check_writes(Shadow& shadow, const Access& access, Stamp first_thread, Time window) {
  const Region& region = *access.region;
  shadow.apply_deferred_reads(region, window);
  shadow.prepare(region, access.width);
  shadow.last_write = order_.now();
  const u32 step = shadow.cell_bytes();
  for (const unsigned lane : lanes_of(access.lanes)) {
    Stamp stamp = first_thread;
    stamp.thread += lane;
    for (u32 part = 0; part < access.width; part += step) {
      const u32 offset = access.offsets[lane] + part;
      Cell& cell = shadow.at(offset);
      const bool unchanged = holds(region, offset, access.stored + std::size_t{lane} * access.width + part, step);
      const bool this_warp = cell.write.time == stamp.time && cell.write.thread / kLanes == access.warp->index;
      stamp.unchanged = unchanged ? 1 : 0;
      write(cell, {region, offset, stamp}, this_warp ? repeats_earlier_lane(access, lane, part, step) : unchanged,
            window);
    }
  }
}

void RaceChecker::on_access(const Access& access) {
  const Region& region = *access.region;
  const bool shared = region.space == ptx::Space::shared;
  // Any write to a `const` input is reported in its own right, so reads of one need no history.
  if (!shared && (region.space != ptx::Space::global || (region.label.read_only && !access.writes))) return;
  Epochs epochs = order_.epochs();
  if (shared) epochs.window = epochs.barrier;
  if (access.kind == AccessKind::atomic) order_.note_atomic(access);

  Shadow& shadow = shadow_of(region);
  const Stamp first_thread{order_.now(), access.warp->thread(0), static_cast<u32>(access.kind), 0,
                           static_cast<u32>(access.line)};
  if (access.writes) {
    check_writes(shadow, access, first_thread, epochs.window);
  } else if (shadow.last_write < epochs.window) {
    shadow.defer_read(access, first_thread, epochs);
  } else {
    check_reads(shadow, access, first_thread, epochs);
  }
  if (access.kind == AccessKind::atomic) order_.tick();
}

void RaceChecker::on_transfer(const Region& region, u64 offset, u64 bytes, const std::byte* stored) {
  if (region.label.read_only && stored == nullptr) return;
  const Epochs& epochs = order_.epochs();
  Shadow& shadow = shadow_of(region);
  shadow.apply_deferred_reads(region, epochs.window);
  shadow.prepare(region, 1U << std::countr_zero(offset | bytes | 8));
  if (stored != nullptr) shadow.last_write = order_.now();
  const u32 step = shadow.cell_bytes();
  for (u64 part = 0; part < bytes; part += step) {
    Touch touch{region, static_cast<u32>(offset + part), {order_.now(), 0, 0, 0, 0}};
    if (stored == nullptr) {
      read(shadow, touch, epochs);
    } else {
      touch.stamp.unchanged = holds(region, touch.offset, stored + part, step) ? 1 : 0;
      write(shadow.at(touch.offset), touch, touch.stamp.unchanged != 0, epochs.window);
    }
  }
}

[[gnu::noinline]] void RaceChecker::report(const Touch& touch, bool writes, Stamp earlier, bool earlier_writes,
                                           bool harmless) {
  const int line = touch.stamp.line, earlier_line = earlier.line;
  const Cause cause{FindingKind::race, harmless ? Weight::warning : Weight::error, line != 0 ? line : earlier_line,
                    line != 0 ? earlier_line : 0, touch.region.label.name};
  log_.add(cause, 1, [&] {
    const auto verb = [](Stamp stamp, bool is_write) {
      return is_write ? "writes" : stamp.is(AccessKind::texture) ? "fetches" : "reads";
    };
    const auto place = [](int at) { return at == 0 ? "" : fmt::format(" on line {}", at); };
    Wording wording = explain(order_.relation(earlier.time, earlier.thread, touch.stamp.thread),
                              earlier.is(AccessKind::texture) || touch.stamp.is(AccessKind::texture),
                              touch.region.space == ptx::Space::shared);
    wording.message = fmt::format(
        "{} {} {}{}, which {} {}{}, {}{}", order_.describe(touch.stamp.time, touch.stamp.thread),
        verb(touch.stamp, writes), touch.region.describe_element(touch.offset, shadow_of(touch.region).cell_bytes()),
        place(line), order_.describe(earlier.time, earlier.thread), verb(earlier, earlier_writes), place(earlier_line),
        wording.message, harmless ? "; the value is the same either way" : "");
    return wording;
  });
}

}  // namespace gridmark::sim
