#include "cuda/sim/dataflow.h"

#include <algorithm>

namespace gridmark::sim {

Dataflow::Dataflow(const Program& program)
    : program_(program), first_of_run_(program.steps.size()), gives_data_(program.steps.size()) {
  std::vector<u32> landings;
  for (const Instruction& instruction : program.code) {
    if (instruction.flow == Flow::jump) landings.push_back(instruction.immediate);
  }
  std::ranges::sort(landings);
  for (u32 index = 1; index < program.steps.size(); ++index) {
    const Step& step = program.steps[index];
    const auto landing = std::ranges::upper_bound(landings, program.steps[index - 1].begin);
    first_of_run_[index] = landing != landings.end() && *landing <= step.begin ? index : first_of_run_[index - 1];
    for (const u32 slot : step.targets) writers_[slot].push_back(index);
  }
  find_data();
}

std::span<const u32> Dataflow::writers(u32 reader, u32 slot) const {
  const auto found = writers_.find(slot);
  if (found == writers_.end()) return {};
  const std::vector<u32>& all = found->second;
  // Temporary registers share slots, so the slot alone would join values that have nothing to do with each other.
  const auto later = std::ranges::lower_bound(all, reader);
  if (later == all.begin()) return all;
  const u32& latest = *(later - 1);
  return always_precedes(latest, reader) ? std::span(&latest, 1) : std::span(all);
}

bool Dataflow::holds_data(u32 reader, u32 slot) const {
  return std::ranges::any_of(writers(reader, slot), [&](u32 writer) { return gives_data_[writer]; });
}

void Dataflow::find_data() {
  for (bool changed = true; changed;) {
    changed = false;
    for (u32 index = 1; index < program_.steps.size(); ++index) {
      const Step& step = program_.steps[index];
      if (gives_data_[index] || step.targets.empty()) continue;
      // Lanes at different instructions can take part in one shuffle, so its own sources do not tell what it gives.
      if (step.loads() || step.kind == StepKind::collective ||
          std::ranges::any_of(step.sources, [&](u32 slot) { return holds_data(index, slot); })) {
        gives_data_[index] = changed = true;
      }
    }
  }
}

}  // namespace gridmark::sim
