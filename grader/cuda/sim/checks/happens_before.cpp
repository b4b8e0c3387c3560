#include "cuda/sim/checks/happens_before.h"

#include <algorithm>

#include "cuda/sim/thread_names.h"

namespace gridmark::sim {

void HappensBefore::submit(const Command& command) {
  if (!streams_.submit(command)) return;
  operations_.push_back({++now_, std::holds_alternative<call::Fill>(command) ? "a memset" : "a copy"});
  epochs_ = {operations_[streams_.first_open()].start, now_, now_, now_};
}

void HappensBefore::begin_launch(const Launch& launch) {
  operations_.back() = {epochs_.operation, nullptr, &launch.program.name, launch.grid, launch.block};
  block_starts_.clear();
  events_.clear();
  logs_ = launch.program.acquires;
  acquired_globally_ = false;
  events_searched_ = 0;
  warps_ = (launch.block.volume() + kLanes - 1) / kLanes;
}

void HappensBefore::begin_block() {
  epochs_.block = epochs_.barrier = ++now_;
  block_starts_.push_back(now_);
  knowledge_ = {};
  block_clocks_.restart(warps_);
}

void HappensBefore::log(const SyncEvent& event) {
  if (logs_ && events_.size() < kMostEvents) events_.push_back(event);
}

void HappensBefore::pass_barrier() {
  log({now_, current_block(), 0, EventKind::barrier, false, false, 0});
  epochs_.barrier = ++now_;
  block_clocks_.restart(warps_);
}

void HappensBefore::sync_warp(const Warp& warp, Mask lanes) {
  log({now_, current_block(), warp.thread(0), EventKind::warp_sync, false, false, lanes});
  block_clocks_.sync_warp(warp.index, lanes, ++now_);
}

void HappensBefore::note_atomic(const Access& access) {
  const Time time = now_++;
  if (!logs_) return;
  if (access.region->space == ptx::Space::shared) {
    if (access.releases) block_clocks_.release(access, now_);
    if (access.acquires) block_clocks_.acquire(access);
  } else if (access.acquires) {
    acquired_globally_ = true;
  }
  for (const unsigned lane : lanes_of(access.lanes)) {
    log({time, current_block(), access.warp->thread(lane), EventKind::atomic, access.acquires, access.releases,
         access.region->base + access.offsets[lane]});
  }
}

u32 HappensBefore::operation_at(Time time) const {
  return std::ranges::upper_bound(operations_, time, {}, &Operation::start) - operations_.begin() - 1;
}

u32 HappensBefore::block_at(Time time) const {
  return std::ranges::upper_bound(block_starts_, time) - block_starts_.begin() - 1;
}

bool HappensBefore::ordered_indirectly(Time time, u32 earlier, u32 thread) {
  if (time < epochs_.operation) return streams_.precedes_current(operation_at(time));
  if (time >= epochs_.block && block_clocks_.knows(thread, earlier, time)) return true;
  return acquired_globally_ && ordered_by_atomics(time, earlier, thread);
}

/// One step of the backward search. Later events come first, so `emplace` keeps the latest time for a thread or block.
void HappensBefore::learn(const SyncEvent& event) {
  Knowledge& known = knowledge_;
  const auto knows = [&](u32 thread) {
    return known.blocks.contains(event.block) || known.threads.contains({event.block, thread});
  };
  if (event.kind == EventKind::barrier) {
    const auto member = known.threads.lower_bound({event.block, 0});
    if (member != known.threads.end() && member->first.first == event.block)
      known.blocks.emplace(event.block, event.time);
  } else if (event.kind == EventKind::warp_sync) {
    bool any = false;
    for (const unsigned lane : lanes_of(event.detail)) any = any || knows(event.thread + lane);
    for (const unsigned lane : lanes_of(any ? event.detail : 0))
      known.threads.emplace(std::pair(event.block, event.thread + lane), event.time);
  } else {
    if (event.releases && known.locations.contains(event.detail))
      known.threads.emplace(std::pair(event.block, event.thread), event.time);
    if (event.acquires && knows(event.thread)) known.locations.insert(event.detail);
  }
}

bool HappensBefore::ordered_by_atomics(Time time, u32 earlier, u32 thread) {
  if (events_.size() == kMostEvents || events_searched_ > kMostEventsSearched) return true;
  if (knowledge_.threads.empty() || knowledge_.thread != thread || knowledge_.events_then != events_.size()) {
    knowledge_ = {thread, events_.size(), events_.size()};
    knowledge_.threads[{current_block(), thread}] = now_;
  }
  for (; knowledge_.next_event > 0 && events_[knowledge_.next_event - 1].time >= time; ++events_searched_)
    learn(events_[--knowledge_.next_event]);
  const u32 block = block_at(time);
  const auto by_thread = knowledge_.threads.find({block, earlier});
  const auto by_block = knowledge_.blocks.find(block);
  return (by_thread != knowledge_.threads.end() && time <= by_thread->second) ||
         (by_block != knowledge_.blocks.end() && time <= by_block->second);
}

Relation HappensBefore::relation(Time time, u32 earlier, u32 thread) const {
  if (time < epochs_.operation) return Relation::other_stream;
  if (time < epochs_.block) return Relation::other_block;
  return earlier / kLanes == thread / kLanes ? Relation::same_warp : Relation::same_block;
}

std::string HappensBefore::describe(Time time, u32 thread) const {
  const Operation& operation = operations_[operation_at(time)];
  if (operation.kernel == nullptr) return operation.kind;
  if (time < epochs_.operation) return "kernel " + *operation.kernel;
  return describe_thread(thread, operation.block, coordinates(block_at(time), operation.grid), operation.grid);
}

}  // namespace gridmark::sim
