#include "cuda/sim/checks/element_sizes.h"

#include "cuda/sim/dataflow.h"

namespace gridmark::sim {
namespace {

/// The loads whose values the store writes as they are, alone or packed together.
std::set<u32> loads_copied_by(const Program& program, const Dataflow& dataflow, u32 store) {
  if (program.steps[store].kind == StepKind::transfer) return {store};
  if (program.steps[store].kind != StepKind::store) return {};
  std::set<u32> loads, moves;
  // Each Step comes with the bytes that its sources must fill, since a load into a wider register is a conversion.
  for (std::vector<std::pair<u32, u32>> due{{store, program.steps[store].work.type_bytes}}; !due.empty();) {
    const auto [reader, bytes] = due.back();
    due.pop_back();
    for (const u32 slot : program.steps[reader].sources) {
      for (const u32 writer : dataflow.writers(reader, slot)) {
        const Step& step = program.steps[writer];
        if (step.kind == StepKind::load && step.work.type_bytes >= bytes) loads.insert(writer);
        if (!step.work.only_moves || step.sources.empty() || !moves.insert(writer).second) continue;
        due.emplace_back(writer, step.kind == StepKind::select ? bytes : bytes / step.sources.size());
      }
    }
  }
  return loads;
}

}  // namespace

/// Each pair is a source and a target.
std::vector<std::pair<ElementSizes::Memory, ElementSizes::Memory>> ElementSizes::copies_in(const WorkLog& log) {
  std::set<std::pair<Memory, Memory>> copies;
  for (const WorkLog::Operation& operation : log.operations) {
    const auto* transfer = std::get_if<Transfer>(&operation);
    if (transfer != nullptr && transfer->from != 0 && transfer->to != 0)
      copies.insert({{nullptr, transfer->from}, {nullptr, transfer->to}});
  }
  std::map<const Program*, Dataflow> dataflows;
  for (const LaunchWork& work : log.launches) {
    const Program& program = work.tally.launch->program;
    const Dataflow& dataflow = dataflows.try_emplace(&program, program).first->second;
    for (const Site& site : work.tally.sites()) {
      if (site.written.empty()) continue;
      for (const u32 load : loads_copied_by(program, dataflow, site.step)) {
        const Site* source = work.tally.find(load);
        if (source != nullptr && !source->read.empty())
          copies.insert({memory_of(program, source->read[0]), memory_of(program, site.written[0])});
      }
    }
  }
  return {copies.begin(), copies.end()};
}

ElementSizes::ElementSizes(const WorkLog& log, const std::vector<GivenArray>& arrays) {
  for (const GivenArray& array : arrays) {
    known_[{nullptr, array.base}] = array.element_bytes;
    least_ = std::min(least_, array.element_bytes);
    most_ = std::max(most_, array.element_bytes);
  }
  least_ = std::min(least_, most_);
  if (least_ == most_) return;

  const std::map<Memory, u32> given = known_;
  std::set<Memory> mixed;
  const std::vector<std::pair<Memory, Memory>> copies = copies_in(log);
  for (std::size_t before = 0; before != known_.size();) {
    before = known_.size();
    for (const auto& [from, to] : copies) {
      if (!known_.contains(from) || given.contains(to)) continue;
      const u32 size = known_.at(from);
      if (known_.try_emplace(to, size).first->second != size) mixed.insert(to);
    }
  }
  for (const Memory& memory : mixed) known_.erase(memory);
}

u32 ElementSizes::of(const Program& program, u32 step, const std::vector<ArrayKey>& arrays) const {
  const auto known = arrays.empty() ? known_.end() : known_.find(memory_of(program, arrays[0]));
  if (known != known_.end()) return known->second;
  const u32 named = program.steps[step].work.type_bytes;
  return named == 0 ? most_ : std::clamp(named, least_, most_);
}

}  // namespace gridmark::sim
