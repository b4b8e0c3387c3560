#include "cuda/sim/decode/known_alignment.h"

#include <algorithm>
#include <utility>

namespace gridmark::sim {

KnownAlignment::KnownAlignment(const ptx::Function& function, const ptx::Module& module, const VariableLayout& layout)
    : function_(function), module_(module), layout_(layout), registers_(function.registers.size(), kWidestAlignment) {
  for (bool fell = true; std::exchange(fell, false);) {
    for (const ptx::Instruction& instruction : function.body) {
      for (const u32 reg : registers_written(instruction)) {
        const u32 alignment = of_result(instruction);
        if (alignment >= registers_[reg]) continue;
        registers_[reg] = alignment;
        fell = true;
      }
    }
  }
}

u32 KnownAlignment::of(const ptx::Operand& operand) const {
  if (operand.kind == Kind::reg) return registers_[operand.index];
  const u32 of_bits = alignment_of(operand.bits);
  if (operand.kind == Kind::integer) return of_bits;
  if (operand.kind == Kind::variable) return std::min(of_bits, of_address(function_.variables[operand.index]));
  if (operand.kind != Kind::symbol) return 1;
  const auto variable = std::ranges::find(module_.variables, operand.name, &ptx::Variable::name);
  return variable == module_.variables.end() ? 1 : std::min(of_bits, of_address(*variable));
}

u32 KnownAlignment::of_address(const ptx::Variable& variable) const {
  if (variable.space != ptx::Space::shared) return 1;
  // Dynamic shared memory starts at a multiple of 16.
  return variable.bytes == 0 ? kWidestAlignment
                             : alignment_of(layout_.of(variable).offset.value_or(variable.alignment));
}

u32 KnownAlignment::of_result(const ptx::Instruction& instruction) const {
  const std::vector<ptx::Operand>& operands = instruction.operands;
  if (operands[0].kind != Kind::reg || has_modifier(instruction, {"hi", "sat", "f16", "f32", "f64"})) return 1;
  const auto source = [&](std::size_t index) { return index < operands.size() ? of(operands[index]) : 1; };
  const auto is = [&](std::initializer_list<std::string_view> opcodes) {
    return std::ranges::count(opcodes, instruction.opcode) > 0;
  };
  if (is({"mov", "cvt", "neg"})) return source(1);
  if (is({"add", "sub", "or", "xor", "selp"})) return std::min(source(1), source(2));
  if (is({"and"})) return std::max(source(1), source(2));
  if (is({"mul"})) return alignment_of(u64{source(1)} * source(2));
  if (is({"mad"})) return std::min(source(1) * source(2), source(3));
  if (!is({"shl"}) || operands.size() != 3) return 1;
  const u64 shift = operands[2].kind == Kind::integer ? std::min<u64>(operands[2].bits, 32) : 0;
  return alignment_of(u64{source(1)} << shift);
}

}  // namespace gridmark::sim
