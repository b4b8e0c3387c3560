#include "cuda/sim/decode/instruction_cost.h"

#include <algorithm>

namespace gridmark::sim {
namespace {

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

bool names(const ptx::Instruction& instruction, std::string_view modifier) {
  return std::ranges::count(instruction.modifiers, modifier) > 0;
}

InstructionCost conversion_cost(const ptx::Instruction& instruction) {
  const bool single = names(instruction, "f32"), wide = names(instruction, "f64");
  if (single && wide) return {1, Unit::widening, 1};
  if (names(instruction, "f16") || names(instruction, "bf16")) return {1, Unit::fp32, 1};
  // A change of an integer's width is mostly folded into the instruction that uses it.
  return single || wide ? InstructionCost{1, Unit::special, 1} : InstructionCost{0.5F, Unit::integer, 0.5F};
}

InstructionCost floating_cost(const ptx::Instruction& instruction, bool is_double) {
  const std::string_view opcode = instruction.opcode;
  if (is_among(opcode, {"neg", "abs"})) return {};
  if (!is_among(opcode, {"div", "rcp", "sqrt", "rsqrt", "sin", "cos", "ex2", "lg2", "tanh"}))
    return {1, is_double ? Unit::fp64 : Unit::fp32, 1};
  if (is_double) return {16, Unit::fp64, 8};
  return {names(instruction, "approx") ? 2.0F : 10.0F, Unit::special, 1};
}

InstructionCost integer_cost(const ptx::Instruction& instruction, bool is_wide) {
  const std::string_view opcode = instruction.opcode;
  if (names(instruction, "pred")) return {};
  // The reciprocal of a divisor is often shared, by the quotient and the remainder or by the turns of a loop.
  if (is_among(opcode, {"div", "rem"})) return {is_wide ? 24.0F : 14.0F, Unit::special, 2};
  if (is_among(opcode, {"popc", "clz", "brev", "bfind"})) return {1, Unit::special, 1};
  // The scaling of an index and its addition to a pointer become one or two instructions between them.
  if (opcode == "shl" || names(instruction, "wide")) return {0.5F, Unit::integer, 0.25F};
  if (is_among(opcode, {"mul", "mad"})) return {is_wide ? 3.0F : 1.0F, Unit::fp32, is_wide ? 3.0F : 1.0F};
  return {1, Unit::integer, is_among(opcode, {"add", "sub"}) ? 0.5F : 1.0F};
}

}  // namespace

InstructionCost cost_of(const ptx::Instruction& instruction, const Step& step) {
  const std::string_view opcode = instruction.opcode;
  if (is_among(opcode, {"mov", "cvta"})) return {};
  // A constant at a fixed address is an operand of the instruction that uses it.
  if (step.work.loads_constant) return {names(instruction, "const") ? 0.25F : 0};
  if (step.work.tensor_multiplications != 0)
    return {std::max(step.work.tensor_multiplications / 64.0F, 1.0F), Unit::tensor, 1};
  if (step.kind == StepKind::collective) return {1, opcode == "shfl" ? Unit::shuffle : Unit::integer, 1};
  if (is_among(opcode, {"tex", "tld4", "suld"})) return {2, Unit::texture, names(instruction, "1d") ? 0.5F : 1};
  if (step.loads() || step.stores()) return {1, names(instruction, "local") ? Unit::local : Unit::memory, 1};
  if (opcode == "cvt") return conversion_cost(instruction);
  if (opcode == "selp") return {step.work.type_bytes > 4 ? 2.0F : 1.0F, Unit::integer, 1};
  if (step.work.type_bytes == 0 && !names(instruction, "pred")) return {1};
  return step.work.is_float ? floating_cost(instruction, step.work.type_bytes == 8)
                            : integer_cost(instruction, step.work.type_bytes == 8);
}

}  // namespace gridmark::sim
