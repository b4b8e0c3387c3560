#include "cuda/sim/probes.h"

#include <utility>

#include "cuda/sim/result_watch.h"
#include "cuda/sim/warp.h"
#include "cuda/sim/work_probes.h"

namespace gridmark::sim {
namespace {

void run_probe(Warp& warp, const Instruction& instruction, Mask lanes) {
  --warp.machine().executed;
  (*instruction.action)(warp, lanes);
}

}  // namespace

bool is_probe(const Instruction& instruction) { return instruction.run == run_probe; }

void make_probe(Instruction& instruction) { instruction.run = run_probe; }

u32 ProbedProgram::new_flag() {
  copy_.register_bytes += sizeof(Mask);
  return copy_.register_bytes - sizeof(Mask);
}

Instruction ProbedProgram::probe_at(u32 pc, Action action) {
  return {.run = run_probe, .line = copy_.code[pc].line, .action = &copy_.actions.emplace_back(std::move(action))};
}

Instruction ProbedProgram::guarded_probe(u32 step, Action action) {
  Instruction guarded = probe(step, std::move(action));
  guarded.guard = copy_.steps[step].guard;
  guarded.guard_flip = copy_.steps[step].guard_flip;
  return guarded;
}

Program ProbedProgram::finish() {
  const std::vector<Instruction> original = std::exchange(copy_.code, {});
  std::vector<u32> landing, past;  // for each original instruction, where a jump to it goes and where it now ends
  auto before = before_.begin(), after = after_.begin();
  for (u32 pc = 0; pc < original.size(); ++pc) {
    for (; after != after_.end() && after->pc == pc; ++after) copy_.code.push_back(after->probe);
    landing.push_back(copy_.code.size());
    for (; before != before_.end() && before->pc == pc; ++before) copy_.code.push_back(before->probe);
    copy_.code.push_back(original[pc]);
    past.push_back(copy_.code.size());
  }
  for (Instruction& instruction : copy_.code) {
    if (instruction.flow == Flow::jump) instruction.immediate = landing[instruction.immediate];
  }
  for (Step& step : copy_.steps) {
    step.end = step.end == step.begin ? landing[step.begin] : past[step.end - 1];
    step.begin = landing[step.begin];
  }
  return std::move(copy_);
}

Program probe_conditions(const Program& program) {
  const Dataflow dataflow(program);
  ProbedProgram probed(program);
  const auto results = std::make_shared<ResultWatch>(program, dataflow);
  const WorkProbes work(program, dataflow);
  for (u32 index = 1; index < program.steps.size(); ++index) {
    results->add_probes(index, probed);
    work.add(index, probed);
    const u32 slot = program.steps[index].condition();
    if (!dataflow.holds_data(index, slot)) continue;
    probed.add_before(index, probed.probe(index, [index, slot](Warp& warp, Mask lanes) {
      warp.machine().notify(&Observer::on_condition, index, warp.predicate(slot) & lanes, lanes);
    }));
  }
  Program copy = probed.finish();
  copy.results = results;
  copy.counted_steps = work.steps();
  return copy;
}

}  // namespace gridmark::sim
