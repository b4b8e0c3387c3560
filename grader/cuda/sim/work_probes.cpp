#include "cuda/sim/work_probes.h"

#include "cuda/sim/result_watch.h"
#include "cuda/sim/warp.h"

namespace gridmark::sim {
namespace {

/// A product of integers is taken for the arithmetic of an index unless both of its factors were loaded.
u32 multiply_adds_of(const Program& program, const Dataflow& dataflow, u32 index) {
  const Step& step = program.steps[index];
  if (step.work.multiplications == 0 || step.sources.size() < 2) return 0;
  const bool first = dataflow.holds_data(index, step.sources[0]), second = dataflow.holds_data(index, step.sources[1]);
  return (step.work.is_float ? first || second : first && second) ? step.work.multiplications : 0;
}

/// The elements that each Step takes from constant memory. A GPU reads a constant as an operand, whether or not the PTX
/// moves its load out of a loop. So it counts at each product or sum with loaded data, or else once where it is loaded.
std::vector<u32> constants_read(const Program& program, const Dataflow& dataflow) {
  std::vector<u32> counts(program.steps.size());
  std::set<RegisterAt> operands;
  for (u32 index = 1; index < program.steps.size(); ++index) {
    const Step& step = program.steps[index];
    if (!is_one_of(step.kind, {StepKind::product, StepKind::sum, StepKind::difference})) continue;
    const auto is_constant = [&](u32 slot) {
      const std::span<const u32> writers = dataflow.writers(index, slot);
      if (writers.empty()) return program.struct_parameters.contains(slot);
      return std::ranges::all_of(writers, [&](u32 writer) { return program.steps[writer].work.loads_constant; });
    };
    const auto is_data = [&](u32 slot) { return !is_constant(slot) && dataflow.holds_data(index, slot); };
    if (std::ranges::none_of(step.sources, is_data)) continue;
    for (const u32 slot : step.sources) {
      if (!is_constant(slot)) continue;
      ++counts[index];
      for (const u32 writer : dataflow.writers(index, slot)) operands.insert({writer, slot});
    }
  }
  for (u32 index = 1; index < program.steps.size(); ++index) {
    if (!program.steps[index].work.loads_constant) continue;
    for (const u32 slot : program.steps[index].targets) counts[index] += operands.contains({index, slot}) ? 0 : 1;
  }
  return counts;
}

/// Whether `step` runs for every thread that runs the Step `earlier`, and for no other.
bool runs_with(const Program& program, const Dataflow& dataflow, u32 earlier, u32 step) {
  const auto may_leave = [](const Instruction& i) { return i.flow == Flow::jump || i.flow == Flow::exit; };
  return dataflow.always_precedes(earlier, step) && program.steps[step].guard == kTrue.slot &&
         std::none_of(program.code.begin() + program.steps[earlier].begin,
                      program.code.begin() + program.steps[step].begin, may_leave);
}

}  // namespace

WorkProbes::WorkProbes(const Program& program, const Dataflow& dataflow) : program_(program) {
  const std::vector<u32> constants = constants_read(program, dataflow);
  for (u32 index = 1; index < program.steps.size(); ++index) {
    CountedStep counted{index, index, multiply_adds_of(program, dataflow, index), constants[index]};
    if (counted.multiply_adds + counted.constants + program.steps[index].work.tensor_multiplications == 0) continue;
    if (!steps_.empty() && runs_with(program, dataflow, steps_.back().step, index))
      counted.probed = steps_.back().probed;
    steps_.push_back(counted);
  }
}

void WorkProbes::add(u32 step, ProbedProgram& probed) const {
  const auto counted = std::ranges::lower_bound(steps_, step, {}, &CountedStep::step);
  if (counted == steps_.end() || counted->probed != step) return;
  const int line = program_.code[program_.steps[step].begin].line;
  probed.add_before(step, probed.guarded_probe(step, [step, line](Warp& warp, Mask lanes) {
    warp.machine().notify(&Observer::on_counted_step, step, lanes, line);
  }));
}

}  // namespace gridmark::sim
