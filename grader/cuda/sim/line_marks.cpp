#include "cuda/sim/line_marks.h"

#include "cuda/sim/probes.h"
#include "cuda/sim/variable_mark.h"

namespace gridmark::sim {
namespace {

enum class Arrival : u8 { from_before, by_jump, by_loop };

std::vector<Arrival> arrivals_of(const std::vector<Instruction>& code) {
  std::vector<Arrival> arrivals(code.size());
  for (std::size_t pc = 0; pc < code.size(); ++pc) {
    if (code[pc].flow != Flow::jump) continue;
    Arrival& arrival = arrivals[code[pc].immediate];
    if (arrival != Arrival::by_loop) arrival = code[pc].immediate <= pc ? Arrival::by_loop : Arrival::by_jump;
  }
  return arrivals;
}

}  // namespace

Program mark_lines(const Program& program, const LineHook& hook) {
  const std::vector<Arrival> arrivals = arrivals_of(program.code);
  ProbedProgram marked(program);
  int marked_line = 0;
  for (std::size_t pc = 0; pc < program.code.size(); ++pc) {
    const Instruction& instruction = program.code[pc];
    if (arrivals[pc] != Arrival::from_before) marked_line = 0;
    // A jump that the decoder added to close a loop carries the line of the code before it, and gets no mark.
    const bool joins = instruction.flow == Flow::jump && instruction.guard == kTrue.slot &&
                       arrivals[pc] == Arrival::by_jump && instruction.immediate <= pc;
    if (instruction.line != 0 && instruction.line != marked_line && !joins) {
      const LineMark mark{marked_line = instruction.line, arrivals[pc] == Arrival::by_loop};
      marked.add_at(pc, marked.probe_at(pc, [&hook, mark](Warp& warp, Mask lanes) { hook(warp, lanes, mark); }));
    }
    if (const VariableMark* const variable = variable_mark_of(instruction)) {
      const LineMark mark{instruction.line, false, variable};
      Instruction probe = marked.probe_at(pc, [&hook, mark](Warp& warp, Mask lanes) { hook(warp, lanes, mark); });
      probe.guard = instruction.guard;
      probe.guard_flip = instruction.guard_flip;
      marked.add_at(pc, probe);
    }
    if (instruction.flow == Flow::jump) marked_line = 0;
  }
  return marked.finish();
}

}  // namespace gridmark::sim
