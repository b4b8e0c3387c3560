#include "cuda/sim/decode/step_work.h"

#include <algorithm>

#include "cuda/sim/decode/instruction_cost.h"

namespace gridmark::sim {

void note_work(const ptx::Instruction& instruction, Step& step) {
  const auto is = [&](std::initializer_list<std::string_view> opcodes) {
    return std::ranges::count(opcodes, instruction.opcode) > 0;
  };
  const auto has = [&](std::string_view modifier) { return std::ranges::count(instruction.modifiers, modifier) > 0; };
  StepWork& work = step.work;
  for (const std::string& modifier : instruction.modifiers) {
    const std::optional<ptx::Type> type = parse_enum<ptx::Type>(modifier);
    if (!type) continue;
    work.type_bytes = ptx::bytes_of(*type);
    work.is_float = ptx::is_float(*type);
    break;
  }
  work.loads_constant = step.kind == StepKind::load && (has("const") || has("param"));
  work.only_moves = is({"mov", "prmt", "selp"});
  if (is({"mul", "mad", "fma", "mul24", "mad24"})) work.multiplications = has("f16x2") || has("bf16x2") ? 2 : 1;
  if (is({"dp2a", "dp4a"})) work.multiplications = is({"dp2a"}) ? 2 : 4;
  work.is_non_coherent = has("nc");
  work.cost = cost_of(instruction, step);
}

}  // namespace gridmark::sim
