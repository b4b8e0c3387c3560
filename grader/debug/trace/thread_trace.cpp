#include "debug/trace/thread_trace.h"

#include <fmt/format.h>

#include <algorithm>

#include "cuda/sim/thread_names.h"
#include "debug/trace/query.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr std::size_t kMostLaunches = 4;
/// The limit for one launch, which bounds the memory that tracing an endless loop takes.
constexpr std::size_t kMostSteps = 200000;

const char* verb_of(const sim::Access& access) {
  if (access.kind == sim::AccessKind::texture) return "fetches";
  if (access.kind == sim::AccessKind::atomic) return access.writes ? "atomically sets" : "atomically reads";
  return access.writes ? "writes" : "reads";
}

std::string fault_reason(sim::FaultKind kind, const sim::Region& region) {
  switch (kind) {
    case sim::FaultKind::out_of_bounds: return "outside " + region.describe();
    case sim::FaultKind::misaligned: return "at an address that does not suit its width";
    case sim::FaultKind::freed: return "after it was freed";
    case sim::FaultKind::read_only: return "which is constant";
    case sim::FaultKind::wrong_space: return "as if it were in another kind of memory";
    default: return "which nothing has written";
  }
}

std::string fault_text(const sim::MemoryFault& fault, unsigned lane) {
  const char* verb = fault.writes ? "writes" : "reads";
  if (fault.region == nullptr) return fmt::format("{} through a pointer into no array", verb);
  if (fault.subscripts != nullptr) return fmt::format("{} {}", verb, fault.subscripts->describe());
  const sim::Region& region = *fault.region;
  const auto offset = static_cast<sim::s64>((*fault.addresses)[lane] - region.base);
  const std::string reason = fault.placement != nullptr ? "in an array that is not aligned for so wide an access"
                                                        : fault_reason(fault.kind, region);
  return fmt::format("{} {}, {}", verb, region.describe_element(offset, fault.width), reason);
}

}  // namespace

ThreadTrace::ThreadTrace(ValueReader values, Dim3 thread, Dim3 block, int launch)
    : values_(std::move(values)), thread_(thread), block_(block), wanted_launch_(launch) {}

bool ThreadTrace::is_traced(const sim::Warp& warp, sim::Mask lanes) const {
  return in_block_ && warp.index == warp_index_ && sim::has_lane(lanes, lane_);
}

void ThreadTrace::note(std::string event, bool faulty) {
  std::vector<Step>& steps = traced_.back().steps;
  if (steps.empty()) return;
  steps.back().events.push_back(faulty ? "FAULT: " + event : std::move(event));
  steps.back().faulty |= faulty;
}

void ThreadTrace::on_launch(const sim::Launch& launch) {
  in_launch_ = in_block_ = false;
  if (++launches_ != wanted_launch_ && wanted_launch_ != 0) return;
  if (first_heading_.empty()) first_heading_ = launch_heading(launches_, launch);
  if (!lies_in(thread_, launch.block) || !lies_in(block_, launch.grid)) return;
  if (traced_.size() == kMostLaunches) {
    ++launches_left_out_;
    return;
  }
  const std::uint32_t thread = flat_index(thread_, launch.block);
  warp_index_ = thread / sim::kLanes;
  lane_ = thread % sim::kLanes;
  in_launch_ = true;
  variables_ = {};
  traced_.push_back(
      {launch_heading(launches_, launch) + ", " + sim::describe_thread(thread, launch.block, block_, launch.grid),
       static_cast<std::size_t>(launches_ - 1), flat_index(block_, launch.grid)});
}

void ThreadTrace::on_block(const sim::Launch& launch) {
  in_block_ = in_launch_ && launch.block_index == block_;
  warp_ = nullptr;
}

void ThreadTrace::on_line(const sim::Warp& warp, sim::Mask lanes, sim::LineMark mark) {
  if (!is_traced(warp, lanes)) return;
  warp_ = &warp;
  TracedLaunch& traced = traced_.back();
  if (!traced.steps.empty()) {
    Step& last = traced.steps.back();
    if (mark.variable != nullptr) return variables_.on_mark(*mark.variable, warp, lane_, last);
    variables_.end_step(warp, lane_, last);
    const bool has_done_a_turn = !last.events.empty() || (last.has_turn && !last.changes.empty());
    if (last.line == mark.line && !(mark.begins_turn && has_done_a_turn)) {
      last.has_turn |= mark.begins_turn;
      return;
    }
  }
  if (mark.variable != nullptr) return;
  traced.cut_short = traced.steps.size() == kMostSteps;
  in_block_ = !traced.cut_short;
  if (in_block_) traced.steps.push_back({.line = mark.line, .has_turn = mark.begins_turn});
}

void ThreadTrace::on_barrier(const sim::Barrier& barrier) {
  if (warp_ == nullptr || !is_traced(*warp_, warp_->live)) return;
  if (barrier.elsewhere > 0) {
    return note(
        fmt::format("the block is split between the barriers on lines {} and {}", barrier.line, barrier.other_line),
        true);
  }
  note(fmt::format("passes the barrier as one of {}{}", counted(barrier.waiting, "thread"),
                   barrier.exited == 0 ? "" : fmt::format("; {} had exited", barrier.exited)));
}

void ThreadTrace::on_named_barrier(const sim::NamedBarrier& barrier) {
  if (in_block_ && sim::has_lane(barrier.waiting, warp_index_))
    note(fmt::format("passes barrier {} as one of {}", barrier.id, counted(barrier.threads, "thread")));
}

void ThreadTrace::on_warp_sync(const sim::Warp& warp, sim::Mask lanes) {
  if (is_traced(warp, lanes))
    note(fmt::format("passes a warp's barrier as one of {}", counted(std::popcount(lanes), "lane")));
}

void ThreadTrace::on_fence(const sim::Fence& fence) {
  if (is_traced(*fence.warp, fence.lanes))
    note(fence.scope == sim::Scope::block ? "passes a fence for its own block" : "passes a fence for all blocks");
}

void ThreadTrace::on_access(const sim::Access& access) {
  const sim::Region& region = *access.region;
  // Names that start with $ are the compiler's, such as those of the strings that printf and assert read.
  if (!is_traced(*access.warp, access.lanes) || region.reserved || region.label.name.starts_with('$')) return;
  const std::uint32_t offset = access.offsets[lane_];
  const std::string element = values_.element_text(region, offset, access.width);
  if (!access.writes && !region.is_written(offset, access.width))
    return note(fmt::format("{} {}, {}", verb_of(access), element, fault_reason(sim::FaultKind::unwritten, region)),
                true);
  note(fmt::format("{} {} = {}", verb_of(access), element, values_.accessed(access, lane_, offset, access.width)));
}

void ThreadTrace::on_fault(const sim::MemoryFault& fault) {
  if (!is_traced(*fault.warp, fault.lanes)) return;
  // on_access reports reads of unwritten global and shared memory. In local memory only arrays are reported, because
  // the compiler keeps its own data there too.
  if (fault.kind == sim::FaultKind::unwritten &&
      (fault.region->space != ptx::Space::local || fault.region->label.extents.empty())) {
    return;
  }
  note(fault_text(fault, lane_), true);
}

void ThreadTrace::on_fault(const sim::WarpFault& fault) {
  if (!is_traced(*fault.warp, fault.lanes)) return;
  switch (fault.kind) {
    case sim::WarpFaultKind::unwritten_item:
    case sim::WarpFaultKind::unwritten_variable:
      return note(fmt::format("uses {} before it has a value", fault.name.empty() ? "a variable" : fault.name), true);
    case sim::WarpFaultKind::absent_lane: return note("shuffles from a lane that takes no part");
    case sim::WarpFaultKind::members_missing:
      return note(fmt::format("never comes to line {}, where its warp waits for it", fault.line), true);
    case sim::WarpFaultKind::outside_own_mask: return note("is not in the mask that it gives", true);
    case sim::WarpFaultKind::no_such_texture: return note("uses a texture or surface that does not exist", true);
    case sim::WarpFaultKind::partial_warp:
      return note(fmt::format("takes no part in its warp's tensor-core operation on line {}", fault.line), true);
    case sim::WarpFaultKind::different_matrices: return note("names another tile than its warp's first lane", true);
    case sim::WarpFaultKind::unaligned_matrix: return note("names a tile whose rows are not aligned to 16 bytes");
  }
}

std::string ThreadTrace::text(const Observed& observed, const Source& source) const {
  if (launches_ == 0) return "no kernel ran\n";
  if (first_heading_.empty())
    throw SetupError(fmt::format("there is no launch {}; the last is {}", wanted_launch_, launches_));
  if (traced_.empty()) {
    throw SetupError(fmt::format("there is no thread {} of block {} in {}{}", position_text(thread_),
                                 position_text(block_), first_heading_,
                                 wanted_launch_ == 0 && launches_ > 1 ? ", or in a later one" : ""));
  }
  std::string text;
  for (const TracedLaunch& traced : traced_) {
    text += (text.empty() ? "" : "\n") + traced.heading + "\n" + list_steps(traced.steps, source);
    if (traced.steps.empty()) text += "the run was stopped before this thread began\n";
    if (traced.cut_short) text += fmt::format("the thread goes on; the trace ends after {} lines\n", kMostSteps);
    const bool is_abandoned = std::ranges::any_of(observed.blocks, [&](const sim::BlockRun& run) {
      return run.launch == traced.launch && run.block == traced.block && run.is_abandoned;
    });
    if (is_abandoned)
      text += "the sample left this block unfinished, so the thread may go on; a smaller --size shows it\n";
  }
  if (launches_left_out_ > 0)
    text += fmt::format("\nthe thread is in {} more, up to launch {}; --launch N shows one\n", launches_left_out_,
                        launches_);
  return text;
}

}  // namespace gridmark
