#include "cuda/sim/checks/race_checker.h"

#include "cuda/sim/checks/race_wording.h"
#include "cuda/sim/checks/unchanged.h"
#include "cuda/sim/warp.h"

namespace gridmark::sim {
namespace {

constexpr ClassSet kStrongWrites = classes_where([](AccessClass a) { return is_write(a) && is_strong(role_of(a)); });
constexpr ClassSet kObservations = classes_where([](AccessClass a) { return observes(role_of(a)); });

bool can_defer_store(const Shadow& shadow, const Access& access, Time window) {
  return access.writes && access.kind == AccessKind::plain && access.role == Role::plain &&
         access.pattern == Pattern::contiguous && (access.width == sizeof(u32) || access.width == sizeof(u64)) &&
         !shadow.writes.overlaps(access.span, window) && !shadow.reads.overlaps(access.span, window);
}

}  // namespace

void RaceChecker::on_launch(const Launch& launch) {
  suspended_.clear();
  order_.begin_launch(launch);
  history_.restart_budget();
  non_coherent_.begin_launch(launch.program);
  in_library_kernel_ = launch.program.is_library;
  copies_asynchronously_ = launch.program.copies_asynchronously;
}

void RaceChecker::on_block(const Launch& launch) {
  order_.begin_block(launch.block_index);
  barrier_line_ = 0;
  set_interest({});
}

void RaceChecker::on_suspend(const Launch& launch) {
  suspended_.emplace(launch.block_number, SuspendedBlock{order_.suspend_block(), barrier_line_, interest()});
}

void RaceChecker::on_resume(const Launch& launch) {
  SuspendedBlock& block = suspended_.at(launch.block_number);
  order_.resume_block(std::move(block.order));
  barrier_line_ = block.barrier_line;
  set_interest(block.interest);
  suspended_.erase(launch.block_number);
}

void RaceChecker::on_arrival(const Warp& warp, u32 id) { order_.arrive(warp.index, id); }

inline Shadow& RaceChecker::shadow_of(const Region& region) {
  if (region.id >= shadows_.size()) [[unlikely]]
    shadows_.resize(region.id + 1);
  std::unique_ptr<Shadow>& shadow = shadows_[region.id];
  if (!shadow) [[unlikely]]
    shadow = std::make_unique<Shadow>(history_);
  return *shadow;
}

inline bool RaceChecker::races(Stamp earlier, const CellAccess& touch) {
  return earlier.time() >= touch.epochs.window && (touch.stamp.rivals().anywhere & earlier.class_bit()) != 0 &&
         races_with_rival(earlier, touch);
}

bool RaceChecker::races_with_rival(Stamp earlier, const CellAccess& touch) {
  const Stamp now = touch.stamp;
  const bool same_block = order_.is_of_block(earlier.time(), touch.epochs);
  if (same_block && (now.rivals().in_block & earlier.class_bit()) == 0) return false;
  // The texture and read-only caches do not see a launch's own writes, whatever barriers there are.
  if ((is_cached(earlier.role()) || is_cached(now.role())) && earlier.time() >= touch.epochs.operation) {
    return earlier.role() != Role::non_coherent || !same_block || earlier.thread() != now.thread() ||
           !non_coherent_.is_done_by(earlier, touch.step);
  }
  if (earlier.time() < touch.observed && (kStrongWrites & earlier.class_bit()) != 0) return false;
  return !order_.ordered(earlier, now);
}

/// A strong write comes before whatever follows a strong read of its value, even with no fence.
inline void RaceChecker::note_observed(Cell& cell, CellAccess& touch) {
  if (((cell.classes | cell.write.class_bit()) & touch.stamp.rivals().in_block & kStrongWrites) == 0) return;
  const auto note = [&](Stamp access) {
    if (observes(access.role()) && access.time() > touch.observed && order_.ordered(access, touch.stamp))
      touch.observed = access.time();
    return true;
  };
  note(cell.write);
  note(cell.read);
  if ((cell.classes & kObservations) != 0) history_.filter(cell, kObservations, touch.epochs, note);
}

void RaceChecker::check_list(Cell& cell, const CellAccess& touch) {
  const Stamp now = touch.stamp;
  const ClassSet rivals = cell.is_known_to_be_of_block(touch.epochs) ? now.rivals().in_block : now.rivals().anywhere;
  if ((cell.classes & rivals) == 0) return;
  // Whatever would race with an access that is ordered before a store races with the store.
  const bool is_store = now.writes() && !is_atomic(now.role());
  history_.filter(cell, rivals, touch.epochs, [&](Stamp earlier) {
    if (!races(earlier, touch)) return !is_store || (earlier.rivals().anywhere & ~now.rivals().anywhere) != 0;
    const bool harmless = (!now.writes() || now.unchanged()) && (!earlier.writes() || earlier.unchanged());
    report(touch, earlier, harmless);
    // Reporting an error again for every later access would take quadratic time.
    return harmless;
  });
}

inline void RaceChecker::read(Cell& cell, CellAccess touch) {
  note_observed(cell, touch);
  if (races(cell.write, touch)) report(touch, cell.write, cell.write.unchanged());
  if ((cell.classes & touch.stamp.rivals().anywhere) != 0) check_list(cell, touch);
  history_.add_read(cell, touch.stamp, touch.epochs);
}

void RaceChecker::write(Cell& cell, CellAccess touch, bool equal) {
  note_observed(cell, touch);
  const bool unordered = races(cell.write, touch);
  if (unordered) report(touch, cell.write, equal);
  if (races(cell.read, touch)) report(touch, cell.read, touch.stamp.unchanged());
  if ((cell.classes & touch.stamp.rivals().anywhere) != 0) check_list(cell, touch);
  // A write takes the place of the last one. If that changed the value, and a later read may come before both, then
  // this write counts as a change too.
  const Time since = is_atomic(touch.stamp.role()) ? touch.epochs.operation : touch.epochs.barrier;
  const bool follows_change = (unordered || cell.write.time() >= since) && !cell.write.unchanged();
  history_.add_write(cell, follows_change ? touch.stamp.with_unchanged(false) : touch.stamp, touch.epochs);
}

void RaceChecker::check_reads(CellTable& cells, const Access& access, Stamp first_thread, const Epochs& epochs) {
  const u32 step = cells.cell_bytes(), width = access.width;
  for (const unsigned lane : lanes_of(access.lanes)) {
    const u32 end = access.offsets[lane] + width;
    for (u32 offset = end - width; offset < end; offset += step)
      read(cells.at(offset), {*access.region, epochs, offset, first_thread.of_lane(lane)});
  }
}

template <class Word>
void RaceChecker::check_writes(CellTable& cells, const Access& access, Stamp first_thread, const Epochs& epochs) {
  const Region& region = *access.region;
  Cell* const array = cells.array();
  const std::byte *const bytes = region.bytes.data(), *const stored = access.stored;
  const u8* const written = region.unwritten == 0 ? nullptr : region.written.data();
  const u32 width = access.width;
  const Time window = epochs.window;
  for (u32 part = 0; part < width; part += sizeof(Word)) {
    for (const unsigned lane : lanes_of(access.lanes)) {
      const u32 offset = access.offsets[lane] + part;
      Cell& cell = array != nullptr ? array[offset / sizeof(Word)] : cells.in_page(offset / sizeof(Word));
      // Stores never split a cell, so its first byte tells whether it is initialised.
      const bool unchanged = (written == nullptr || written[offset] != 0) &&
                             read_as<Word>(bytes + offset) == read_as<Word>(stored + lane * width + part);
      const Stamp stamp = first_thread.of_lane(lane).with_unchanged(unchanged);
      if (cell.write.time() < window && cell.read.time() < window) [[likely]] {
        cell.write = stamp;
        continue;
      }
      const bool other_lane = cell.write.time() == stamp.time() && cell.write.thread() != stamp.thread() &&
                              cell.write.warp() == stamp.warp();
      write(cell, {region, epochs, offset, stamp, access.step},
            other_lane ? leaves_unchanged(access, lane, part, sizeof(Word)) : unchanged);
    }
  }
}

[[gnu::noinline]] void RaceChecker::check(Shadow& shadow, const Access& access, Stamp first_thread,
                                          const Epochs& epochs) {
  if (can_defer_store(shadow, access, epochs.window)) {
    const Mask unchanged = access.width == sizeof(u32) ? unchanged_lanes<u32>(access) : unchanged_lanes<u64>(access);
    return shadow.defer_store(access, first_thread, unchanged, epochs);
  }
  shadow.prepare(*access.region, access.span, access.width, epochs.window);
  CellTable& cells = shadow.cells;
  switch (access.writes ? cells.cell_bytes() : 0) {
    case 0: check_reads(cells, access, first_thread, epochs); break;
    case 1: check_writes<u8>(cells, access, first_thread, epochs); break;
    case 2: check_writes<u16>(cells, access, first_thread, epochs); break;
    case 4: check_writes<u32>(cells, access, first_thread, epochs); break;
    default: check_writes<u64>(cells, access, first_thread, epochs);
  }
  log_repeats(*access.region);
}

[[gnu::noinline]] Stamp RaceChecker::first_stamp_of(const Access& access) {
  Role role = access.kind == AccessKind::texture ? Role::texture : access.role;
  // Only one block can reach shared memory, so every scope is wide enough there.
  if (access.region->space == ptx::Space::shared && has_block_scope(role))
    role = observes(role) ? Role::observing_atomic : Role::atomic;
  const u32 site = role == Role::non_coherent ? non_coherent_.number_of(access) : access.line;
  return {order_.now(), access.warp->thread(0), class_of(role, access.writes), site};
}

void RaceChecker::on_access(const Access& access) {
  const Region& region = *access.region;
  // Any write to a read-only array is reported separately, so reads of such an array need no history.
  if (region.label.read_only && !access.writes) return;
  if (region.reserved) [[unlikely]] {
    if (is_grid_workspace(region) && is_strong(access.role)) return order_.note_strong(access);
    if (access.kind != AccessKind::atomic) return;
  }
  const Epochs& epochs = order_.epochs_in(region);

  Shadow& shadow = shadow_of(region);
  const bool is_plain = access.kind == AccessKind::plain && access.role == Role::plain;
  const Stamp first_thread =
      is_plain ? Stamp(order_.now(), access.warp->thread(0), class_of(Role::plain, access.writes), access.line)
               : first_stamp_of(access);
  if (access.writes || shadow.writes.overlaps(access.span, epochs.window)) {
    check(shadow, access, first_thread, epochs);
  } else {
    shadow.defer_read(access, first_thread, epochs);
  }
  (access.writes ? shadow.writes : shadow.reads).add(access.span, order_.now(), epochs.window);
  if (!is_plain && is_strong(access.role)) order_.note_strong(access);
}

void RaceChecker::on_transfer(const Region& region, u64 offset, u64 bytes, const std::byte* stored) {
  const bool writes = stored != nullptr;
  in_library_kernel_ = false;
  if (region.label.read_only && !writes) return;
  const Epochs& epochs = order_.epochs_in(region);
  const Span span{static_cast<u32>(offset), static_cast<u32>(offset + bytes)};
  const Stamp stamp(order_.now(), 0, class_of(Role::plain, writes), 0);
  const auto keeps_value = [&](Span part) {
    return writes && already_holds(region, part.begin, stored + (part.begin - span.begin), part.end - part.begin);
  };
  Shadow& shadow = shadow_of(region);
  const bool clear =
      !shadow.writes.overlaps(span, epochs.window) && !(writes && shadow.reads.overlaps(span, epochs.window));
  (writes ? shadow.writes : shadow.reads).add(span, order_.now(), epochs.window);
  if (clear) return shadow.defer_transfer(region, span, stamp.with_unchanged(keeps_value(span)), epochs);
  shadow.prepare(region, span, cell_width_for(span), epochs.window);
  shadow.cells.for_each_in(span, order_.now(), [&](Cell& cell, Span part) {
    const CellAccess touch{region, epochs, part.begin, stamp.with_unchanged(keeps_value(part))};
    writes ? write(cell, touch, touch.stamp.unchanged()) : read(cell, touch);
  });
  log_repeats(region);
}

Cause RaceChecker::cause_of(const RaceKey& race, const Region& region) {
  return {.kind = FindingKind::race,
          .rule = race.is_allowed ? SeverityRule::warning_if_wrong
                  : race.harmless ? SeverityRule::warning
                                  : SeverityRule::error,
          .line = race.line != 0 ? race.line : race.earlier_line,
          .other_line = race.line != 0 ? race.earlier_line : 0,
          .subject = region.label.name,
          .is_non_coherent = race.non_coherent};
}

void RaceChecker::log_repeats(const Region& region) {
  // The first report of this race gave the wording.
  if (last_race_ && repeats_ > 0) log_.add(cause_of(*last_race_, region), repeats_, [] { return Wording{}; });
  last_race_.reset();
  repeats_ = 0;
}

[[gnu::noinline]] void RaceChecker::report(const CellAccess& touch, Stamp earlier, bool harmless) {
  // When it works in place, a library reads an element of the tile before, which may be overwritten with itself.
  if (harmless && in_library_kernel_) return;
  const Stamp now = touch.stamp;
  if (order_.relation(earlier, now) == Relation::other_stream && order_.can_release(earlier.time()) &&
      order_.can_release(now.time())) {
    throw Stopped(unsupported_finding("kernels on two streams that share data, and have fences that may order it",
                                      non_coherent_.line_of(now)));
  }
  const Region& region = touch.region;
  const bool non_coherent =
      (earlier.role() == Role::non_coherent || now.role() == Role::non_coherent) && order_.ordered(earlier, now);
  const bool is_allowed = allows_benign_ && region.space == ptx::Space::global && !non_coherent &&
                          order_.relation(earlier, now) != Relation::other_stream &&
                          (harmless || !earlier.writes() || !now.writes());
  if (is_allowed && harmless) return;
  const RaceKey key{non_coherent_.line_of(now), non_coherent_.line_of(earlier), harmless, non_coherent, is_allowed};
  if (on_race_) on_race_({cause_of(key, region), region, touch.offset, now.thread(), order_.relation(earlier, now)});
  if (last_race_ == key) {
    ++repeats_;
    return;
  }
  log_repeats(region);
  last_race_ = key;
  log_.add(cause_of(key, region), 1, [&] {
    return describe_race({{earlier, key.earlier_line},
                          {now, key.line},
                          region.describe_element(touch.offset, shadow_of(region).cells.cell_bytes()),
                          region.space == ptx::Space::shared,
                          harmless,
                          is_allowed,
                          non_coherent,
                          barrier_line_,
                          copies_asynchronously_},
                         order_);
  });
}

}  // namespace gridmark::sim
