#include "cuda/sim/warp_scheduler.h"

#include <algorithm>

#include "cuda/sim/hang/hang_detector.h"

namespace gridmark::sim {
namespace {

const Instruction& instruction_at(const Warp& warp, Path path) { return warp.launch->program.code[path.pc]; }

/// The live lanes that the mask of a warp-wide operation names, and that it therefore waits for.
Mask members(const Warp& warp, Path path) {
  const u32* named = warp.lanes<u32>(instruction_at(warp, path).slots[0]);
  Mask all = 0;
  for (unsigned lane = 0; lane < kLanes; ++lane) all |= has_lane(path.lanes, lane) ? named[lane] : 0;
  return all & warp.live;
}

/// Reports the lanes that their own mask does not name. Returns whether all lanes that the masks name are in the path.
bool arrive_at_collective(const Warp& warp, Path path) {
  const Instruction& instruction = instruction_at(warp, path);
  const u32* named = warp.lanes<u32>(instruction.slots[0]);
  Mask all = 0, naming_themselves = 0;
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    all |= has_lane(path.lanes, lane) ? named[lane] : 0;
    naming_themselves |= named[lane] & kLaneBit[lane];
  }
  if (const Mask unnamed = path.lanes & ~naming_themselves) [[unlikely]]
    warp.machine().report(WarpFault{WarpFaultKind::outside_own_mask, &warp, unnamed, instruction.line, {}});
  return (all & warp.live & ~path.lanes) == 0;
}

void join_collective(Warp& warp, Path path) {
  const Instruction& instruction = instruction_at(warp, path);
  warp.collective.present |= path.lanes;
  if (instruction.flow != Flow::collective) return;
  if (path.lanes == kAllLanes && instruction.input_width == Width::word) {
    std::copy_n(warp.lanes<u32>(instruction.slots[1]), kLanes, warp.collective.inputs.begin());
    return;
  }
  for (const unsigned lane : lanes_of(path.lanes))
    warp.collective.inputs[lane] = warp.get({instruction.slots[1], instruction.input_width}, lane);
}

void run_collective(Warp& warp, Path path) {
  const Instruction& instruction = instruction_at(warp, path);
  if (instruction.flow == Flow::collective) return instruction.run(warp, instruction, path.lanes);
  for (Mask left = path.lanes; left != 0;) {
    const unsigned lane = first_lane(left);
    const Mask group = (warp.lanes<u32>(instruction.slots[0])[lane] & warp.collective.present) | kLaneBit[lane];
    warp.machine().notify(&Observer::on_warp_sync, warp, group);
    left &= ~group;
  }
}

/// The waiting `lanes` do their warp-wide operation together, and go on.
void release(Warp& warp, Mask lanes) {
  warp.collective.present = 0;
  for (const Path path : warp.at_collective) {
    if ((path.lanes & lanes) != 0) join_collective(warp, {path.pc, path.lanes & lanes});
  }
  for (Path& path : warp.at_collective) {
    if ((path.lanes & lanes) == 0) continue;
    run_collective(warp, {path.pc, path.lanes & lanes});
    make_ready(warp, {path.pc + 1, path.lanes & lanes});
    path.lanes &= ~lanes;
  }
  std::erase_if(warp.at_collective, [](Path path) { return path.lanes == 0; });
}

/// The lanes that the mask of `lane` names, and that wait at the same kind of operation as `path`.
Mask partners(const Warp& warp, Path path, unsigned lane) {
  const Instruction& own = instruction_at(warp, path);
  const Mask named = warp.lanes<u32>(own.slots[0])[lane] | kLaneBit[lane];
  Mask waiting = 0;
  for (const Path other : warp.at_collective) {
    const Instruction& theirs = instruction_at(warp, other);
    if (theirs.flow == own.flow && theirs.immediate == own.immediate) waiting |= other.lanes & named;
  }
  return waiting;
}

/// Releases one group of lanes whose members have all arrived. Returns false if there is none.
bool release_complete(Warp& warp) {
  for (const Path path : warp.at_collective) {
    for (Mask left = path.lanes; left != 0;) {
      const unsigned lane = first_lane(left);
      const Mask group = partners(warp, path, lane);
      left &= ~group;
      const auto complete = [&](Path other) { return (members(warp, {other.pc, other.lanes & group}) & ~group) == 0; };
      if (!std::ranges::all_of(warp.at_collective, complete)) continue;
      release(warp, group);
      return true;
    }
  }
  return false;
}

/// Called when nothing else in the warp can run. Reports the lanes that the first waiting path lacks, and releases it.
void release_stuck(Warp& warp) {
  const Path path = warp.at_collective[0];
  const bool has_mask = (instruction_at(warp, path).immediate & kWholeWarpOperation) == 0;
  if (const Mask missing = members(warp, path) & ~path.lanes; has_mask && missing != 0) {
    warp.machine().report(
        WarpFault{WarpFaultKind::members_missing, &warp, missing, instruction_at(warp, path).line, {}});
  }
  release(warp, path.lanes);
}

void wait_for_members(Warp& warp, Path path) {
  const auto same = std::ranges::find(warp.at_collective, path.pc, &Path::pc);
  if (same == warp.at_collective.end()) {
    warp.at_collective.push_back(path);
  } else {
    same->lanes |= path.lanes;
  }
  while (release_complete(warp)) {
  }
}

void jump(Warp& warp, const Instruction& instruction, Path from) {
  const Path to{static_cast<u32>(instruction.immediate), from.lanes};
  if (to.pc > from.pc || warp.polls < kPollsBeforeYielding) return make_ready(warp, to);
  warp.polls = 0;
  warp.yielded.push_back(to);
}

/// The `active` lanes leave their path, and the rest go on.
void divert(Warp& warp, const Instruction& instruction, Path path, Mask active) {
  if (active != path.lanes) make_ready(warp, {path.pc + 1, path.lanes & ~active});
  switch (instruction.flow) {
    case Flow::jump:
      if (active != path.lanes) warp.machine().notify(&Observer::on_divergence, instruction.line);
      return jump(warp, instruction, {path.pc, active});
    case Flow::exit: warp.live &= ~active; return;
    case Flow::barrier: return warp.at_barrier.push_back({path.pc, active});
    default: return wait_for_members(warp, {path.pc, active});
  }
}

Mask active_lanes(const Warp& warp, const Instruction& instruction, Mask lanes) {
  return lanes & (warp.predicate(instruction.guard) ^ instruction.guard_flip);
}

/// The interpreter's inner loop: runs instructions up to the first that changes the flow of any of `lanes`, and returns
/// that one, or `end`. It is kept out of line so that all its variables stay in registers.
[[gnu::noinline]] const Instruction* run_straight(Warp& warp, const Instruction* at, const Instruction* end,
                                                  Mask lanes) {
  for (; at < end; ++at) {
    if (at->flow == Flow::next && !at->is_guarded()) [[likely]] {
      at->run(warp, *at, lanes);
      continue;
    }
    const Mask active = active_lanes(warp, *at, lanes);
    if (active == 0) [[unlikely]]
      continue;
    if (at->flow != Flow::next) [[unlikely]]
      break;
    at->run(warp, *at, active);
  }
  return at;
}

/// Runs one path until it splits, waits, or catches up with another.
void run_path(Warp& warp) {
  const Path path = warp.ready.back();
  warp.ready.pop_back();
  const Instruction* const code = warp.launch->program.code.data();
  const u32 next_path = warp.ready.empty() ? warp.launch->program.code.size() : warp.ready.back().pc;
  u32 pc = path.pc, uncounted = pc;
  u64& executed = warp.machine().executed;
  Observer* const observer = warp.machine().instruction_observer;
  const auto count_until = [&, run_ends = warp.launch->run_ends.data()](u32 end) {
    executed += end - uncounted;
    run_ends[uncounted] = std::max(run_ends[uncounted], end);
    if (observer != nullptr) [[unlikely]]
      observer->on_instructions(warp, uncounted, end, path.lanes);
    uncounted = end;
  };
  for (; pc < next_path; ++pc) {
    pc = run_straight(warp, code + pc, code + next_path, path.lanes) - code;
    if (pc == next_path) break;
    const Instruction& at = code[pc];
    const Mask active = active_lanes(warp, at, path.lanes);
    count_until(pc + 1);
    if (at.flow == Flow::jump) {
      if (at.immediate <= pc && executed > warp.launch->examine_after) [[unlikely]]
        warp.launch->hang_detector->examine({warp, {static_cast<u32>(at.immediate), pc}, path.lanes, active});
      if (active == path.lanes && warp.polls < kPollsBeforeYielding) {
        uncounted = at.immediate;
        pc = uncounted - 1;
        continue;
      }
    } else if (is_warp_wide(at.flow) && arrive_at_collective(warp, {pc, active})) {
      warp.collective.present = 0;
      join_collective(warp, {pc, active});
      run_collective(warp, {pc, active});
      continue;
    }
    return divert(warp, at, {pc, path.lanes}, active);
  }
  count_until(pc);
  make_ready(warp, {pc, path.lanes});
}

}  // namespace

void make_ready(Warp& warp, Path path) {
  auto place = warp.ready.end();
  while (place != warp.ready.begin() && (place - 1)->pc < path.pc) --place;
  if (place != warp.ready.begin() && (place - 1)->pc == path.pc) {
    (place - 1)->lanes |= path.lanes;
  } else {
    warp.ready.insert(place, path);
  }
}

void run_warp(Warp& warp) {
  for (const Path path : warp.yielded) make_ready(warp, path);
  warp.yielded.clear();
  while (true) {
    while (!warp.ready.empty()) run_path(warp);
    if (warp.at_collective.empty()) return;
    if (release_complete(warp)) continue;
    if (!warp.yielded.empty()) return;
    release_stuck(warp);
  }
}

}  // namespace gridmark::sim
