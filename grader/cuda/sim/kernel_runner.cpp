#include "cuda/sim/kernel_runner.h"

#include <algorithm>
#include <numeric>

#include "cuda/sim/hang/hang_detector.h"
#include "cuda/sim/warp_scheduler.h"

namespace gridmark::sim {
namespace {

/// A block that polls global memory for this many instructions, without a barrier, is taken to wait for a later block.
constexpr u64 kLongestPolling = 4000000;
constexpr std::size_t kCacheLine = 64;

u32 axis(Dim3 shape, int index) { return index == 0 ? shape.x : index == 1 ? shape.y : shape.z; }

Mask lane_mask(u8 parts, unsigned lane) {
  const Mask own = kLaneBit[lane], lower = own - 1, higher = ~(own | lower);
  return ((parts & 1) != 0 ? lower : 0) | ((parts & 2) != 0 ? own : 0) | ((parts & 4) != 0 ? higher : 0);
}

void set_special(const Warp& warp, Value value, Special special) {
  const Launch& launch = *warp.launch;
  Lanes<u32>& lanes = *warp.lanes<Lanes<u32>>(value.slot);
  switch (special.kind) {
    case SpecialKind::tid: lanes = warp.thread_index[special.part]; return;
    case SpecialKind::ntid: return lanes.fill(axis(launch.block, special.part));
    case SpecialKind::ctaid: return lanes.fill(axis(launch.block_index, special.part));
    case SpecialKind::nctaid: return lanes.fill(axis(launch.grid, special.part));
    case SpecialKind::laneid: return std::iota(lanes.begin(), lanes.end(), 0U);
    case SpecialKind::warpid: return lanes.fill(warp.index);
    case SpecialKind::dynamic_smem_size: return lanes.fill(launch.dynamic_shared_bytes);
    case SpecialKind::lanemask:
      for (unsigned lane = 0; lane < kLanes; ++lane) lanes[lane] = lane_mask(special.part, lane);
  }
}

/// Counts a path's threads as waiting at the barrier, which is at instruction `pc`, or at another.
void count_arrivals(const Warp& warp, Path path, u32 pc, Barrier& barrier) {
  const Instruction& instruction = warp.launch->program.code[path.pc];
  const u32* ids = warp.lanes<u32>(instruction.slots[2]);
  Mask elsewhere = path.pc == pc ? 0 : path.lanes;
  if (instruction.immediate != 0) [[unlikely]] {
    for (const unsigned lane : lanes_of(path.lanes)) elsewhere |= ids[lane] != barrier.id ? kLaneBit[lane] : 0;
  }
  barrier.waiting += std::popcount(path.lanes & ~elsewhere);
  if (elsewhere == 0) return;
  barrier.elsewhere += std::popcount(elsewhere);
  barrier.other_line = instruction.line;
  barrier.other_id = ids[first_lane(elsewhere)];
}

}  // namespace

void KernelRunner::make_warps() {
  const u64 threads = launch_.block.volume();
  const std::size_t stride = (launch_.program.register_bytes + kCacheLine - 1) / kCacheLine * kCacheLine;
  warps_.assign((threads + kLanes - 1) / kLanes, {});
  registers_ = ZeroedArray<std::byte>(warps_.size() * stride + kCacheLine);
  std::byte* file = registers_.data() + (0 - reinterpret_cast<std::uintptr_t>(registers_.data())) % kCacheLine;
  for (u32 index = 0; index < warps_.size(); ++index) {
    Warp& warp = warps_[index];
    warp.registers = file + index * stride;
    warp.launch = &launch_;
    warp.index = index;
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      const Dim3 thread = coordinates(warp.thread(lane), launch_.block);
      for (int i = 0; i < 3; ++i) warp.thread_index[i][lane] = axis(thread, i);
    }
    for (const auto& [value, bits] : launch_.program.constants) warp.set_all(value, kAllLanes, bits);
  }
}

void KernelRunner::make_regions() {
  launch_.shared.resize(launch_.program.shared.size());
  for (std::size_t i = 0; i < launch_.shared.size(); ++i) {
    const RegionPlan& plan = launch_.program.shared[i];
    const u32 id = launch_.shared[i] ? launch_.shared[i]->id : launch_.machine.next_region_id++;
    const u32 bytes = plan.dynamic ? launch_.dynamic_shared_bytes : plan.bytes;
    launch_.shared[i] =
        std::make_unique<Region>(ptx::Space::shared, shared_base(i) + plan.placement.skew(), bytes, plan.label);
    launch_.shared[i]->placement = plan.placement;
    launch_.shared[i]->id = id;
    launch_.shared[i]->dynamic = plan.dynamic;
    launch_.shared[i]->reserved = plan.reserved;
  }
  launch_.local.clear();
  for (const RegionPlan& plan : launch_.program.local) {
    launch_.local.push_back(std::make_unique<Region>(ptx::Space::local, local_base(launch_.local.size()), plan.bytes,
                                                     plan.label, launch_.block.volume()));
    launch_.local.back()->placement = plan.placement;
  }
}

void KernelRunner::start_warp(Warp& warp) {
  warp.live = static_cast<Mask>(low_bits(std::min<u64>(kLanes, launch_.block.volume() - warp.thread(0))));
  warp.polls = 0;
  warp.pending_copies.clear();
  warp.yielded.clear();
  warp.at_collective.clear();
  warp.at_barrier.clear();
  warp.ready.assign(1, {0, warp.live});
  for (const auto& [value, special] : launch_.program.specials) {
    if (special.kind == SpecialKind::ctaid) set_special(warp, value, special);
  }
}

void KernelRunner::set_fixed_values(std::span<const std::byte> parameters) {
  for (const Warp& warp : warps_) {
    for (const auto& [value, special] : launch_.program.specials) set_special(warp, value, special);
    for (const ParameterValue& parameter : launch_.program.parameters) {
      u64 bits = 0;
      std::memcpy(&bits, &parameters[parameter.offset], ptx::bytes_of(parameter.type));
      warp.set_all(parameter.value, kAllLanes, extended(bits, parameter.type));
    }
  }
}

bool KernelRunner::pass_barrier() {
  const std::vector<Instruction>& code = launch_.program.code;
  const auto first = std::ranges::find_if(warps_, [](const Warp& warp) { return !warp.at_barrier.empty(); });
  if (first == warps_.end()) return false;
  const u32 pc = first->at_barrier[0].pc;
  Barrier barrier{&launch_, code[pc].line, 0, 0, 0, 0};
  barrier.id = first->lanes<u32>(code[pc].slots[2])[first_lane(first->at_barrier[0].lanes)];
  barrier.pc = pc;
  u32 votes = 0;
  for (const Warp& warp : warps_) {
    for (const Path path : warp.at_barrier) {
      count_arrivals(warp, path, pc, barrier);
      votes += std::popcount(path.lanes & warp.predicate(code[path.pc].slots[1]));
    }
  }
  const u32 arrived = barrier.waiting + barrier.elsewhere;
  barrier.exited = launch_.block.volume() - arrived;
  launch_.machine.notify(&Observer::on_barrier, barrier);

  for (Warp& warp : warps_) {
    for (const Path path : warp.at_barrier) {
      const Instruction& instruction = code[path.pc];
      if (instruction.reduction == BarrierReduction::count) {
        warp.set_all({instruction.slots[0], Width::word}, path.lanes, votes);
      } else if (instruction.reduction != BarrierReduction::none) {
        const bool holds = instruction.reduction == BarrierReduction::all ? votes == arrived : votes > 0;
        warp.set_predicate(instruction.slots[0], holds ? kAllLanes : 0, path.lanes);
      }
      make_ready(warp, {path.pc + 1, path.lanes});
    }
    warp.at_barrier.clear();
  }
  return true;
}

void KernelRunner::run_block(u64 index, bool last) {
  launch_.block_index = coordinates(index, launch_.grid);
  check_work(launch_, launch_.program.line);
  for (const auto& region : launch_.shared) {
    region->forget();
    if (!region->reserved) continue;
    region->bytes.clear();
    region->mark(0, region->size, true);
  }
  for (const auto& region : launch_.local) region->forget();
  launch_.machine.notify(&Observer::on_block, launch_);
  for (Warp& warp : warps_) start_warp(warp);
  try {
    run_warps(last);
  } catch (...) {
    launch_.repeated_reads.flush(launch_.machine);
    throw;
  }
  launch_.repeated_reads.flush(launch_.machine);
}

void KernelRunner::run_warps(bool last) {
  HangDetector hang_detector(launch_, warps_, slices_, last);
  u64 polling_since = launch_.machine.executed;
  while (true) {
    launch_.repeated_reads.allow_for(launch_.machine);
    const Warp* yielded = nullptr;
    for (u64 turn = 0; turn < warps_.size(); ++turn) {
      Warp& warp = warps_[scheduled(turn, warps_.size())];
      run_warp(warp);
      if (!warp.yielded.empty()) yielded = &warp;
    }
    if (yielded == nullptr) {
      polling_since = launch_.machine.executed;
      if (!pass_barrier()) return;
    } else if (!last && yielded->polls_global && launch_.machine.executed - polling_since > kLongestPolling) {
      refuse_waiting_block(launch_.program.code[yielded->yielded[0].pc].line);
    }
  }
}

void KernelRunner::begin(const call::Launch& shape, std::span<const std::byte> parameters) {
  const bool new_block = warps_.empty() || launch_.block != shape.block;
  const bool new_regions = new_block || launch_.dynamic_shared_bytes != shape.shared_bytes;
  launch_.grid = shape.grid;
  launch_.block = shape.block;
  launch_.dynamic_shared_bytes = shape.shared_bytes;
  if (new_block) make_warps();
  if (new_regions) make_regions();
  const std::vector<Placement>& variables = launch_.program.variables;
  for (std::size_t i = 0; i < variables.size(); ++i) launch_.machine.globals[i]->placement = variables[i];
  if (!launch_.parameters) {
    launch_.parameters = std::make_unique<Region>(ptx::Space::constant, kParameterBase, parameters.size(),
                                                  ArrayLabel{"kernel parameters"});
  }
  if (!parameters.empty()) launch_.parameters->write(0, parameters.size(), parameters.data());
  set_fixed_values(parameters);

  launch_.repeated_reads.begin_launch(launch_.program.repeatable_reads);
  launch_.run_ends.resize(launch_.program.code.size() + 1);
  launch_.machine.notify(&Observer::on_launch, launch_);
}

void KernelRunner::run(const call::Launch& shape, std::span<const std::byte> parameters) {
  begin(shape, parameters);
  const u64 blocks = shape.grid.volume();
  for (u64 turn = 0; turn < blocks; ++turn) run_block(scheduled(turn, blocks), turn + 1 == blocks);
}

}  // namespace gridmark::sim
