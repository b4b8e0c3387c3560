#include "cuda/sim/profiling/warp_timeline.h"

#include <algorithm>
#include <map>
#include <set>

#include "cuda/sim/dataflow.h"

namespace gridmark::sim {
namespace {

/// Latencies in cycles, which are much alike from Turing to Hopper. That of a miss only decides which path is longest.
constexpr u32 kArithmeticCycles = 5, kSpecialCycles = 18, kSharedCycles = 28, kL1Cycles = 34, kTextureCycles = 90;
constexpr u32 kBranchCycles = 10, kBarrierCycles = 25, kMissCycles = 500, kCyclesPerPass = 2;
constexpr float kCyclesPerIssue = 1.5F;
/// ptxas replaces a branch over this many instructions, or fewer, by predicates, unless one is an atomic.
constexpr float kLongestPredicated = 8;

u32 cycles_of(const Step& step) {
  const InstructionCost& cost = step.work.cost;
  const auto arithmetic = static_cast<u32>(kArithmeticCycles * cost.instructions);
  switch (cost.unit) {
    case Unit::memory:
    case Unit::local: return step.is_shared ? kSharedCycles : kL1Cycles;
    case Unit::texture: return kTextureCycles;
    case Unit::shuffle:
    case Unit::tensor: return kSharedCycles;
    case Unit::special:
    case Unit::widening: return kSpecialCycles + arithmetic;
    case Unit::fp64: return 2 * arithmetic;
    default: return arithmetic;
  }
}

bool stays_a_branch(const Program& program, u32 index) {
  const u32 pc = program.steps[index].end - 1;
  const Instruction& jump = program.code[pc];
  if (jump.flow != Flow::jump) return false;
  float skipped = 0;
  while (++index < program.steps.size() && program.steps[index].begin < jump.immediate &&
         skipped <= kLongestPredicated) {
    if (program.steps[index].kind == StepKind::update) return true;
    skipped += program.steps[index].work.cost.instructions;
  }
  return jump.immediate <= pc || skipped > kLongestPredicated;
}

}  // namespace

TimedProgram::TimedProgram(const Program& program) : steps(program.steps.size()), ending_at(program.code.size()) {
  std::set<int> used{0};
  for (const Instruction& instruction : program.code) used.insert(instruction.line);
  lines.assign(used.begin(), used.end());

  const Dataflow dataflow(program);
  std::map<u32, u32> numbers;
  for (const Step& step : program.steps) {
    for (const u32 slot : step.targets) numbers.try_emplace(slot, numbers.size());
  }
  registers = numbers.size();
  for (u32 index = 1; index < steps.size(); ++index) {
    const Step& step = program.steps[index];
    if (step.begin == step.end) continue;
    const Instruction& last = program.code[step.end - 1];
    TimedStep& timed = steps[ending_at[step.end - 1] = index];
    timed = {step.work.cost, place_of(last.line), cycles_of(step)};
    if (last.request.joined.width != 0) timed.cost.instructions /= static_cast<float>(last.request.joined.count);
    for (const std::vector<u32>& slots : {step.sources, step.controls, {step.guard}}) {
      for (const u32 slot : slots) {
        if (numbers.contains(slot)) timed.reads.push_back(numbers[slot]);
      }
    }
    for (const u32 slot : step.targets) timed.writes.push_back(numbers[slot]);
    timed.keeps_order = stays_a_branch(program, index);
    timed.follows_stores = step.loads() && step.work.cost.unit == Unit::memory && !step.work.is_non_coherent;
    timed.stores = step.stores() && step.work.cost.unit == Unit::memory;
    timed.is_shared = step.is_shared;
    timed.is_indirect = std::ranges::any_of(step.controls, [&](u32 slot) { return dataflow.holds_data(index, slot); });
  }
}

u32 TimedProgram::place_of(int line) const {
  const auto found = std::ranges::lower_bound(lines, line);
  return found != lines.end() && *found == line ? found - lines.begin() : 0;
}

BlockTimeline::Time BlockTimeline::WarpClock::end() const {
  return std::max(latest, earliest + (static_cast<Time>(kCyclesPerIssue * issued) << kMissBits));
}

BlockTimeline::Time BlockTimeline::end() const {
  Time end = start_;
  for (const WarpClock& warp : warps_) end = std::max(end, warp.end());
  return end;
}

void BlockTimeline::begin_block(std::size_t warps, u32 registers) {
  // A load whose result was never used may end after its block does.
  start_ = ((end() >> kMissBits) + 2 * kMissCycles) << kMissBits;
  warps_.assign(warps, {start_, start_});
  registers_ = registers;
  ready_.resize(std::max(ready_.size(), warps * registers));
}

void BlockTimeline::run(u32 warp, const TimedStep& step) {
  WarpClock& clock = warps_[warp];
  Time* const ready = ready_.data() + std::size_t{warp} * registers_;
  Time start = clock.earliest;
  for (const u32 source : step.reads) start = std::max(start, ready[source]);
  Time& last_store = clock.last_store[step.is_shared ? 1 : 0];
  if (step.follows_stores) start = std::max(start, last_store);
  if (step.stores) last_store = std::max(last_store, start);

  const Time latency = step.cycles + kCyclesPerPass * step.extra_passes + (step.misses ? kMissCycles : 0);
  const Time done = start + (latency << kMissBits) + (step.misses ? 1 : 0);
  for (const u32 target : step.writes) ready[target] = done;
  // A move that only renames a register waits for nothing.
  if (step.cost.instructions == 0) return;
  clock.latest = std::max(clock.latest, start);
  clock.issued += step.cost.instructions;
  if (!step.keeps_order) return;
  clock.earliest = clock.end() + (Time{kBranchCycles} << kMissBits);
  clock.issued = 0;
}

void BlockTimeline::pass_barrier() {
  const Time after = end() + (Time{kBarrierCycles} << kMissBits);
  std::ranges::fill(warps_, WarpClock{after, after});
}

CriticalPath BlockTimeline::path() const {
  const Time length = end() - start_, misses = length & low_bits(kMissBits);
  return {static_cast<double>((length >> kMissBits) - misses * kMissCycles), static_cast<double>(misses)};
}

}  // namespace gridmark::sim
