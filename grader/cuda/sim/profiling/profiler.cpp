#include "cuda/sim/profiling/profiler.h"

#include <algorithm>
#include <cmath>

#include "cuda/sim/warp.h"

namespace gridmark::sim {
namespace {

/// A request is scattered if it touches this many sectors, and this many times what it needs. Rows that start off a
/// sector's boundary stay below that.
constexpr double kFewestScatteredSectors = 8, kLeastScatter = 2.5;
/// Atomics on a larger array than this are taken to spread over all of L2.
constexpr u32 kLargestContendedArray = 16 << 10;
/// A compare-and-swap loop does a floating-point atomic in shared memory, at about this many passes for each turn.
constexpr double kPassesPerSwap = 2;

/// The most lanes of the access that have one address.
double deepest_collision(const Access& access) {
  if (access.pattern != Pattern::scattered) return access.pattern == Pattern::uniform ? access.lane_count : 1;
  std::ptrdiff_t deepest = 1;
  Lanes<u32> active;
  std::size_t count = 0;
  for (const unsigned lane : lanes_of(access.lanes)) active[count++] = access.offsets[lane];
  for (std::size_t i = 0; i < count; ++i)
    deepest = std::max(deepest, std::count(active.begin() + i, active.begin() + count, active[i]));
  return static_cast<double>(deepest);
}

void count_unit(const Step& step, const InstructionCost& cost, LineWork& work) {
  switch (cost.unit) {
    case Unit::integer: work.integer += cost.operations; return;
    case Unit::fp32: work.fp32 += cost.operations; return;
    case Unit::fp64: work.fp64 += cost.operations; return;
    case Unit::widening: work.widenings += cost.operations; [[fallthrough]];
    case Unit::special: work.special += cost.operations; return;
    case Unit::tensor: work.tensor_multiply_adds += kLanes * step.work.tensor_multiplications; return;
    case Unit::shuffle: ++work.shuffles; return;
    case Unit::texture: work.texture_requests += cost.operations; return;
    case Unit::local:
      work.local_words += std::max<double>(step.loads() ? step.targets.size() : step.sources.size(), 1);
      return;
    default: return;
  }
}

}  // namespace

void Profiler::on_command(const Command& command) {
  TransferProfile& transfers = profile_.transfers;
  if (const auto* launch = std::get_if<call::Launch>(&command)) {
    shape_ = *launch;
  } else if (const auto* copy = std::get_if<call::Copy>(&command)) {
    const bool involves_host = copy->to.place == call::Place::host || copy->from.place == call::Place::host;
    ++transfers.count;
    (involves_host ? transfers.host_bytes : transfers.copied_bytes) +=
        copy->bytes.width * copy->bytes.height * copy->bytes.depth;
  } else if (const auto* fill = std::get_if<call::Fill>(&command)) {
    ++transfers.count;
    transfers.filled_bytes += fill->width * fill->height;
  }
}

void Profiler::on_launch(const Launch& launch) {
  end_launch();
  const Dim3 grid = launch.grid, block = launch.block;
  Series*& series =
      by_shape_[{shape_.kernel, grid.x, grid.y, grid.z, block.x, block.y, block.z, launch.dynamic_shared_bytes}];
  if (series == nullptr) {
    series = &series_.emplace_back(Series{shape_.kernel,
                                          {.name = launch.program.name,
                                           .line = launch.program.line,
                                           .grid = {grid.x, grid.y, grid.z},
                                           .block = {block.x, block.y, block.z},
                                           .shared_bytes = launch.dynamic_shared_bytes}});
  }
  running_ = series;
  ++running_->kernel.launches;
  program_ = &programs_.try_emplace(&launch.program, launch.program).first->second;
  last_block_.reset();
}

bool Profiler::wants_sample(bool can_spare) const {
  // Launches of one shape can differ by their arguments, so they are counted now and then: the 1st, 2nd, 4th and so on.
  const u64 number = running_->kernel.launches;
  return number == 1 || (can_spare && !running_->was_abandoned && std::has_single_bit(number));
}

void Profiler::on_block(const Launch& launch) {
  if (is_in_block_) end_block(0);
  is_in_block_ = true;
  ++profile_.blocks_run;
  follows_ = last_block_ && *last_block_ + 1 == launch.block_number;
  last_block_ = launch.block_number;
  lines_.assign(program_->lines.size(), {});
  cache_.begin_block(launch.block.volume(), follows_);
  timeline_.begin_block(running_->kernel.warps(), program_->registers);
}

void Profiler::pass_barrier() {
  cache_.pass_barrier();
  timeline_.pass_barrier();
}

TimedStep& Profiler::step_of(const Access& access) {
  return program_->steps[access.step != 0 ? access.step : access.warp->launch->action_step];
}

void Profiler::count_shared(const Access& access, u64 times) {
  if (!access.counted) return;
  SharedTraffic traffic;
  costs_.count_shared(access, traffic, times);
  TimedStep& step = step_of(access);
  step.extra_passes = traffic.conflicts / times;
  LineWork& work = lines_[step.line];
  work.shared_requests += traffic.requests;
  work.shared_passes += traffic.wavefronts;
  work.bank_conflicts += traffic.conflicts;
  if (!access.updates || access.ordering == Ordering::phase) return;
  const bool is_float = access.warp->launch->program.steps[&step - program_->steps.data()].work.is_float;
  ++work.shared_atomics;
  if (is_float) work.shared_passes += kPassesPerSwap * deepest_collision(access);
}

void Profiler::count_global(const Access& access) {
  GlobalWork request = cache_.request(access);
  // The texture unit takes a request in quads, and its own rate covers the banks.
  if (access.kind == AccessKind::texture) request.passes = 1;
  TimedStep& step = step_of(access);
  step.misses = step.misses || (request.l2_sectors > 0 && (!access.writes || access.updates));
  step.extra_passes = static_cast<u32>(request.passes) - 1;
  LineWork& work = lines_[step.line];
  (access.writes ? work.stores : work.loads).add(request);
  if (access.updates) {
    const bool is_float = access.warp->launch->program.steps[&step - program_->steps.data()].work.is_float;
    work.atomics += access.lane_count;
    // The compiler adds up a warp's integers for one address first. L2 serves different cache lines side by side.
    const double deepest = access.pattern == Pattern::uniform && !is_float ? 1 : deepest_collision(access);
    const double lines = std::ceil(access.region->size / 128.0);
    if (access.region->size <= kLargestContendedArray)
      work.atomic_turns += std::max(deepest > 1 || access.lane_count == 1 ? deepest : 0, request.sectors / lines);
  } else if (access.kind != AccessKind::texture &&
             request.sectors >= std::max(kFewestScatteredSectors, kLeastScatter * request.needed_sectors)) {
    (access.writes ? work.scattered_stores : work.scattered_loads).add(request);
    if (step.is_indirect) work.indirect_sectors += request.sectors;
  }
}

void Profiler::on_access(const Access& access) {
  if (access.region->space == ptx::Space::shared) return count_shared(access, 1);
  // How long blocks wait at a grid's barrier cannot be told from how often they look at it here.
  if (access.counted && !is_grid_workspace(*access.region)) count_global(access);
}

void Profiler::on_divergence(int line) {
  const u32 place = program_->place_of(line);
  ++lines_[place].split_branches;
  // The lanes that sit out an inner branch are put down to the outermost one.
  if (last_run_was_whole_) split_lines_[last_warp_] = place;
}

void Profiler::on_instructions(const Warp& warp, u32 begin, u32 end, Mask lanes) {
  double instructions = 0;
  for (u32 pc = begin; pc < end; ++pc) {
    const u32 index = program_->ending_at[pc];
    if (index == 0) continue;
    TimedStep& step = program_->steps[index];
    timeline_.run(warp.index, step);
    step.misses = false;
    lines_[step.line].instructions += step.cost.instructions;
    instructions += step.cost.instructions;
    count_unit(warp.launch->program.steps[index], step.cost, lines_[step.line]);
  }
  last_warp_ = warp.index;
  last_run_was_whole_ = lanes == warp.live;
  if (!last_run_was_whole_) {
    const double idle = 1 - static_cast<double>(std::popcount(lanes)) / std::popcount(warp.live);
    lines_[std::min<std::size_t>(split_lines_[warp.index], lines_.size() - 1)].idle_instructions += idle * instructions;
  }
}

void Profiler::end_block(std::size_t group) {
  is_in_block_ = false;
  LaunchCounts block{.path = timeline_.path(), .longest_path = timeline_.path(), .arrays = cache_.footprint()};
  if (follows_) block.followers = block.arrays;
  for (std::size_t place = 0; place < lines_.size(); ++place) {
    if (lines_[place].instructions > 0) block.lines[program_->lines[place]] = lines_[place];
  }
  groups_[group].add(block, 1);
}

void Profiler::end_sample(std::span<const double> weights) {
  LaunchCounts& launch = running_->samples.emplace_back().first;
  for (const auto& [group, counts] : groups_) launch.add(counts, weights[group]);
  groups_.clear();
}

void Profiler::abandon_sample() {
  running_->was_abandoned = true;
  groups_.clear();
}

void Profiler::end_launch() {
  if (is_in_block_) end_block(0);
  if (!groups_.empty()) end_sample(std::array{1.0});
  if (running_ != nullptr && !running_->samples.empty()) ++running_->samples.back().second;
}

WorkloadProfile Profiler::finish(const std::function<KernelInfo(std::size_t)>& describe) {
  end_launch();
  for (Series& series : series_) {
    KernelProfile& kernel = profile_.kernels.emplace_back(std::move(series.kernel));
    const KernelInfo info = describe(series.kernel_index);
    kernel.registers = info.registers;
    kernel.shared_bytes += info.static_shared_bytes;
    kernel.local_bytes = info.local_bytes;
    kernel.is_counted = !series.was_abandoned && !series.samples.empty();
    if (!kernel.is_counted) continue;
    for (const auto& [counts, launches] : series.samples)
      counts.add_to(kernel, static_cast<double>(launches) / static_cast<double>(kernel.launches));
  }
  return std::move(profile_);
}

}  // namespace gridmark::sim
