#include "cuda/sim/hang/loop_slice.h"

#include <algorithm>

#include "cuda/sim/probes.h"

namespace gridmark::sim {
namespace {

/// Walks a loop backwards, as in an analysis of live registers, until a pass adds nothing to the slice.
class Slicer {
 public:
  Slicer(const Program& program, Loop loop, SliceGoal goal, const StepSet& stores)
      : program_(program), loop_(loop), goal_(goal), stores_(stores), included_(loop.last - loop.first + 1) {
    for (u32 pc = 0; pc < program.code.size(); ++pc) {
      const Instruction& instruction = program.code[pc];
      if (instruction.flow == Flow::next) continue;
      for (const u64 stop : {u64{pc}, u64{pc} + 1, instruction.flow == Flow::jump ? instruction.immediate : pc}) {
        if (loop.contains(stop)) slice_.live.try_emplace(stop);
      }
    }
  }

  LoopSlice run() {
    do {
      grew_ = false;
      live_.clear();
      for (u32 pc = loop_.last + 1; pc-- > loop_.first;) visit(pc);
    } while (grew_);
    return std::move(slice_);
  }

 private:
  const Step& step_at(u32 pc) const { return program_.steps[program_.code[pc].request.step]; }

  /// Several instructions can make up one Step, and the last stands for them all.
  bool ends_step(u32 pc) const {
    const u32 step = program_.code[pc].request.step;
    return step == 0 || pc == loop_.last || program_.code[pc + 1].request.step != step;
  }

  bool may_access_local(u32 pc) const {
    const u32 step = program_.code[pc].request.step;
    while (program_.code[pc].request.width == 0 && pc > 0 && program_.code[pc - 1].request.step == step) --pc;
    const Request& request = program_.code[pc].request;
    return !program_.local.empty() && request.width != 0 && is_one_of(request.reach, {Reach::generic, Reach::local});
  }

  /// A trap, an assertion and an unsupported instruction are all Actions that compute nothing.
  bool may_stop(u32 pc) const {
    return program_.code[pc].action != nullptr && step_at(pc).targets.empty() && !step_at(pc).stores();
  }

  bool decides_goal(u32 pc) const {
    const Instruction& instruction = program_.code[pc];
    if (instruction.flow == Flow::next) return may_stop(pc);
    if (goal_ == SliceGoal::branches || instruction.flow == Flow::exit || pc == loop_.last) return true;
    if (instruction.flow != Flow::jump) return false;
    if (!loop_.contains(instruction.immediate)) return true;
    // A jump within the loop matters only if it skips or repeats part of the slice.
    const u32 target = instruction.immediate, begin = std::min(pc + 1, target), end = std::max(pc, target);
    return std::any_of(included_.begin() + (begin - loop_.first), included_.begin() + (end - loop_.first),
                       std::identity());
  }

  bool value_matters(u32 pc) const {
    const Instruction& instruction = program_.code[pc];
    const Step& step = step_at(pc);
    return std::ranges::any_of(step.targets, [&](u32 slot) { return live_.contains(slot); }) ||
           stores_.contains(instruction.request.step) ||
           (instruction.flow == Flow::collective && collectives_.contains(instruction.immediate)) ||
           (step.stores() && slice_.may_read_local && may_access_local(pc));
  }

  void include(u32 pc) {
    grew_ = grew_ || !included_[pc - loop_.first];
    included_[pc - loop_.first] = true;
  }

  void follow_value(u32 pc) {
    const Instruction& instruction = program_.code[pc];
    const Step& step = step_at(pc);
    if (step.guard == kTrue.slot) {
      for (const u32 slot : step.targets) live_.erase(slot);
    }
    live_.insert(step.sources.begin(), step.sources.end());
    slice_.has_hidden_input |= step.has_hidden_input;
    slice_.reads_other_threads |= instruction.flow != Flow::next;
    if (instruction.flow == Flow::collective) grew_ |= collectives_.insert(instruction.immediate).second;
    if (!step.loads()) return;
    grew_ |= slice_.loads.insert(instruction.request.step).second;
    slice_.may_read_local |= may_access_local(pc);
  }

  void visit_step(u32 pc) {
    const Instruction& instruction = program_.code[pc];
    const Step& step = step_at(pc);
    const bool matters = value_matters(pc), decides = decides_goal(pc);
    if (matters) follow_value(pc);
    if (matters || decides) include(pc);
    // If memory matters, so does the address of each store, which could otherwise come to hit what is loaded.
    const bool may_interfere = step.stores() && !slice_.loads.empty();
    if (matters || may_interfere || (decides && instruction.flow != Flow::next))
      live_.insert(step.controls.begin(), step.controls.end());
    if (matters || may_interfere || decides) live_.insert(step.guard);
    // An Action outside every Step may be the one that copies a struct's argument into local memory.
    if (instruction.request.step == 0 && instruction.action != nullptr)
      slice_.has_hidden_input |= slice_.may_read_local;
  }

  void visit(u32 pc) {
    const Instruction& instruction = program_.code[pc];
    const bool jumps = instruction.flow == Flow::jump;
    if ((jumps || instruction.flow == Flow::exit) && instruction.guard == kTrue.slot) live_.clear();
    if (jumps && loop_.contains(instruction.immediate)) {
      const std::set<u32>& at_target = slice_.live.at(instruction.immediate);
      live_.insert(at_target.begin(), at_target.end());
    }
    // No Step says how the conditions of a jump table, or of a call through a pointer, are computed.
    if (jumps && instruction.guard != step_at(pc).guard && decides_goal(pc)) slice_.has_hidden_input = true;
    if (ends_step(pc) && !is_probe(instruction)) visit_step(pc);
    if (const auto kept = slice_.live.find(pc); kept != slice_.live.end()) {
      for (const u32 slot : live_) grew_ |= kept->second.insert(slot).second;
    }
  }

  const Program& program_;
  Loop loop_;
  SliceGoal goal_;
  const StepSet& stores_;
  LoopSlice slice_;
  std::vector<bool> included_;  ///< for each instruction of the loop
  std::set<u64> collectives_;   ///< the kinds in the slice; lanes at two instructions of one kind can exchange values
  std::set<u32> live_;
  bool grew_ = false;
};

}  // namespace

LoopSlice slice_loop(const Program& program, Loop loop, SliceGoal goal, const StepSet& stores) {
  return Slicer(program, loop, goal, stores).run();
}

const LoopSlice& SliceCache::slice(Loop loop, SliceGoal goal) {
  const auto [entry, fresh] = slices_.try_emplace({loop.first, loop.last, goal});
  if (fresh) entry->second = slice_loop(program_, loop, goal);
  return entry->second;
}

}  // namespace gridmark::sim
