#include "cuda/sim/named_barriers.h"

#include <algorithm>
#include <utility>

#include "cuda/sim/block_barrier.h"
#include "cuda/sim/thread_names.h"
#include "evidence/finding_log.h"

namespace gridmark::sim {
namespace {

[[noreturn]] void stop_at_barrier(const Launch& launch, int line, const std::string& what, const char* help,
                                  int other_line = 0) {
  throw Stopped(
      Finding{.kind = FindingKind::barrier_divergence,
              .line = line,
              .other_line = other_line == line ? 0 : other_line,
              .message = fmt::format("in block {}, {}", describe_position(launch.block_index, launch.grid), what),
              .help = help});
}

bool has_arrived(const Warp& warp) {
  return !warp.at_barrier.empty() && warp.yielded.empty() && warp.at_collective.empty();
}

}  // namespace

NamedBarriers::Arrival NamedBarriers::arrival_of(const Warp& warp, u32 whole_block) {
  const Launch& launch = *warp.launch;
  const auto of_lane = [&](Path path, unsigned lane) {
    const Instruction& at = launch.program.code[path.pc];
    const u32 threads = at.barrier == BarrierKind::whole_block ? 0 : warp.lanes<u32>(at.slots[3])[lane];
    return Arrival{at.barrier, warp.lanes<u32>(at.slots[2])[lane], threads == 0 ? whole_block : threads, at.line};
  };
  const Arrival first = of_lane(warp.at_barrier[0], first_lane(warp.at_barrier[0].lanes));
  for (const Path path : warp.at_barrier) {
    for (const unsigned lane : lanes_of(path.lanes)) {
      const Arrival other = of_lane(path, lane);
      if (other.kind == first.kind && (first.kind == BarrierKind::whole_block || other.id == first.id)) continue;
      if (other.id == first.id)
        throw Stopped(unsupported_finding("a warp that uses one barrier in two ways", other.line));
      stop_at_barrier(
          launch, first.line,
          fmt::format("the threads of warp {} are split between barriers {} and {}", warp.index, first.id, other.id),
          "a barrier counts whole warps: choose the barrier by the warp's number, threadIdx.x / 32", other.line);
    }
  }
  if (first.kind != BarrierKind::whole_block && (first.id >= kIds || first.threads % kLanes != 0)) {
    stop_at_barrier(launch, first.line,
                    fmt::format("barrier {} is given a count of {} threads", first.id, first.threads),
                    "a barrier's id is from 0 to 15, and its count is a multiple of 32");
  }
  return first;
}

bool NamedBarriers::count(std::span<Warp> warps, Warp& warp, const Arrival& arrival) {
  Phase& phase = phases_[arrival.id];
  if (phase.arrived != 0 && phase.expected != arrival.threads) {
    stop_at_barrier(*warp.launch, arrival.line,
                    fmt::format("barrier {} is given a count of {} threads here, and of {} on line {}", arrival.id,
                                arrival.threads, phase.expected, phase.line),
                    "all warps that meet at a barrier give the same count, which includes those that only arrive; "
                    "__syncthreads() is barrier 0",
                    phase.line);
  }
  if (has_lane(warp.arrivals, arrival.id)) {
    stop_at_barrier(*warp.launch, arrival.line,
                    fmt::format("warp {} comes to barrier {} again before that has completed", warp.index, arrival.id),
                    "after bar.arrive, a warp must wait at a second barrier until the others have passed the first");
  }
  warp.machine().notify(&Observer::on_arrival, warp, arrival.id);
  warp.arrivals |= kLaneBit[arrival.id];
  phase.expected = arrival.threads;
  phase.arrived += kLanes;
  if (phase.waiting == 0) phase.line = arrival.line;
  const bool waits = arrival.kind != BarrierKind::arrival, completes = phase.arrived == phase.expected;
  if (waits) {
    phase.waiting |= kLaneBit[warp.index];
    waiting_ |= kLaneBit[warp.index];
  } else {
    leave_barrier(warps, kLaneBit[warp.index]);
  }
  if (completes) complete(warps, arrival.id);
  return completes || !waits;
}

void NamedBarriers::complete(std::span<Warp> warps, u32 id) {
  const Phase phase = std::exchange(phases_[id], {});
  warps[0].machine().notify(&Observer::on_named_barrier, NamedBarrier{id, phase.arrived, phase.waiting, phase.line});
  for (Warp& warp : warps) warp.arrivals &= ~kLaneBit[id];
  waiting_ &= ~phase.waiting;
  leave_barrier(warps, phase.waiting);
}

bool NamedBarriers::complete_without_exited(std::span<Warp> warps) {
  bool has_completed = false;
  for (u32 id = 0; id < kIds; ++id) {
    const auto is_missing = [id](const Warp& warp) { return warp.live != 0 && !has_lane(warp.arrivals, id); };
    if (phases_[id].expected != warps.size() * kLanes || std::ranges::any_of(warps, is_missing)) continue;
    complete(warps, id);
    has_completed = true;
  }
  return has_completed;
}

void NamedBarriers::report_stall(std::span<const Warp> warps) const {
  const auto is_awaited = [](const Phase& phase) { return phase.waiting != 0; };
  const u32 id = std::ranges::find_if(phases_, is_awaited) - phases_.begin();
  const Phase& phase = phases_[id];
  const Launch& launch = *warps[0].launch;
  const u32 whole_block = warps.size() * kLanes;
  const auto elsewhere = std::ranges::find_if(
      warps, [&](const Warp& warp) { return warp.live != 0 && !has_lane(phase.waiting, warp.index); });
  const int other_line = elsewhere == warps.end() ? 0 : launch.program.code[elsewhere->at_barrier[0].pc].line;
  const std::string reason = phase.expected > whole_block ? fmt::format("the block has only {}", launch.block.volume())
                             : elsewhere == warps.end()
                                 ? fmt::format("only {} come, since the other warps have exited", phase.arrived)
                                 : fmt::format("only {} come, while others wait on line {}", phase.arrived, other_line);
  stop_at_barrier(launch, phase.line,
                  fmt::format("barrier {} waits for {} threads, and {}", id, phase.expected, reason),
                  "the count is 32 for each warp that calls bar.sync or bar.arrive with this id, and each of those "
                  "warps must call it equally often",
                  other_line);
}

bool NamedBarriers::advance(std::span<Warp> warps, bool is_polling) {
  const u32 whole_block = warps.size() * kLanes;
  bool has_released = false;
  // __syncthreads() joins a barrier that other warps have given the whole block's count, so it is looked at second.
  for (const bool of_whole_block : {false, true}) {
    for (Warp& warp : warps) {
      if (!has_arrived(warp) || has_lane(waiting_, warp.index)) continue;
      const BarrierKind kind = warp.launch->program.code[warp.at_barrier[0].pc].barrier;
      if ((kind == BarrierKind::whole_block) != of_whole_block) continue;
      const Arrival arrival = arrival_of(warp, whole_block);
      if (of_whole_block && (arrival.id >= kIds || phases_[arrival.id].expected != whole_block)) continue;
      has_released = count(warps, warp, arrival) || has_released;
    }
  }
  has_released = complete_without_exited(warps) || has_released;
  if (!has_released && !is_polling && waiting_ != 0) report_stall(warps);
  return has_released;
}

}  // namespace gridmark::sim
