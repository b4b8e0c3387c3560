#include <algorithm>

#include "cuda/sim/decode/decode.h"
#include "cuda/sim/decode/register_use.h"

namespace gridmark::sim {
namespace {

using ptx::Operand;

bool is(const ptx::Instruction& instruction, std::string_view opcode, std::initializer_list<std::string_view> modifiers,
        std::size_t operands) {
  return instruction.opcode == opcode && instruction.operands.size() == operands &&
         std::ranges::equal(instruction.modifiers, modifiers);
}

bool is_register(const Operand& operand, u32 index) { return operand.kind == Kind::reg && operand.index == index; }

// In each rule, `link` is the register that `first` writes and `second` reads. `second` is rewritten to do both jobs.

bool fuse_negated_branch(const ptx::Instruction& first, ptx::Instruction& second, u32 link) {
  if (!is(first, "not", {"pred"}, 2) || first.operands[1].kind != Kind::reg || first.operands[1].negated ||
      second.opcode != "bra" || second.guard != static_cast<int>(link)) {
    return false;
  }
  second.guard = static_cast<int>(first.operands[1].index);
  second.guard_negated = !second.guard_negated;
  return true;
}

bool fuse_scaling(const ptx::Instruction& first, ptx::Instruction& second, u32 link) {
  const bool is_signed = is(first, "cvt", {"s64", "s32"}, 2);
  const bool shifts = is(second, "shl", {"b64"}, 3);
  if (!(is_signed || is(first, "cvt", {"u64", "u32"}, 2)) || !(shifts || is(second, "mul", {"lo", "s64"}, 3)) ||
      !is_register(second.operands[1], link) || second.operands[2].kind != Kind::integer) {
    return false;
  }
  const u64 factor = shifts ? u64{1} << std::min<u64>(second.operands[2].bits, 63) : second.operands[2].bits;
  if (factor > INT32_MAX) return false;
  second.opcode = "mul";
  second.modifiers = {"wide", is_signed ? "s32" : "u32"};
  second.operands[1] = first.operands[1];
  second.operands[2].bits = factor;
  return true;
}

bool fuse_indexing(const ptx::Instruction& first, ptx::Instruction& second, u32 link) {
  if (!(is(first, "mul", {"wide", "s32"}, 3) || is(first, "mul", {"wide", "u32"}, 3)) ||
      !is(second, "add", {"s64"}, 3) || !is_register(second.operands[2], link)) {
    return false;
  }
  second.opcode = "mad";
  second.modifiers = first.modifiers;
  second.operands = {second.operands[0], first.operands[1], first.operands[2], second.operands[1]};
  return true;
}

bool fuse_copy(const ptx::Instruction& first, ptx::Instruction& second, u32 link,
               const std::vector<ptx::Register>& registers) {
  if (!is_register_copy(second) || second.operands[1].index != link || second.operands[1].negated ||
      registers[second.operands[0].index].type != registers[link].type) {
    return false;
  }
  const Operand target = second.operands[0];
  second = first;
  second.operands[0] = target;
  return true;
}

}  // namespace

void fuse_instructions(ptx::Function& function, const std::function<bool(u32)>& is_kept) {
  std::vector<ptx::Instruction>& body = function.body;
  std::vector<u32> mentions(function.registers.size());
  std::vector<bool> is_target(body.size() + 1);
  for (const ptx::Instruction& instruction : body) {
    for (const u32 reg : registers_read(instruction)) ++mentions[reg];
    for (const u32 reg : registers_written(instruction)) ++mentions[reg];
    for (const u32 label : labels_of(instruction)) is_target[label] = true;
  }
  for (std::size_t i = 0; i + 1 < body.size(); ++i) {
    ptx::Instruction &first = body[i], &second = body[i + 1];
    if (is_target[i + 1] || first.guard >= 0 || !writes_first_operand(first) || first.operands[0].kind != Kind::reg) {
      continue;
    }
    const u32 link = first.operands[0].index;
    if (mentions[link] != 2 || is_kept(link)) continue;
    const bool fused = second.guard >= 0 ? fuse_negated_branch(first, second, link)
                                         : fuse_scaling(first, second, link) || fuse_indexing(first, second, link) ||
                                               fuse_copy(first, second, link, function.registers);
    if (fused) first = {.opcode = std::string(kFusedAway)};
  }
}

}  // namespace gridmark::sim
