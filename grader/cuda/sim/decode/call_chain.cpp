#include "cuda/sim/decode/call_chain.h"

#include <algorithm>

#include "cuda/sim/decode/register_use.h"

namespace gridmark::sim {
namespace {

using Kind = ptx::Operand::Kind;

/// A value that takes longer than this to follow counts as used.
constexpr int kMostSteps = 32;

/// Whether `instruction` has this opcode, and operand `index` is the address of a variable that `accepts` takes.
template <class Accepts>
bool reaches_variable(const ptx::Instruction& instruction, std::string_view opcode, std::size_t index,
                      Accepts accepts) {
  if (instruction.opcode != opcode || instruction.operands.size() != 2) return false;
  const std::vector<ptx::Operand>& address = instruction.operands[index].items;
  return !address.empty() && address[0].kind == Kind::variable && accepts(address[0].index);
}

bool is_used(const CallChain& chain, u32 reg, int& steps);

bool result_is_used(const CallChain& chain, int& steps) {
  if (chain.caller == nullptr || chain.call->operands[0].items.size() != 1) return true;
  const u32 result = chain.call->operands[0].items[0].index;
  return std::ranges::any_of(chain.caller->function.body, [&](const ptx::Instruction& instruction) {
    return reaches_variable(instruction, "ld", 1, [&](u32 variable) { return variable == result; }) &&
           std::ranges::any_of(registers_written(instruction),
                               [&](u32 reg) { return is_used(*chain.caller, reg, steps); });
  });
}

bool is_used(const CallChain& chain, u32 reg, int& steps) {
  if (++steps > kMostSteps) return true;
  return std::ranges::any_of(chain.function.body, [&](const ptx::Instruction& instruction) {
    if (std::ranges::count(registers_read(instruction), reg) == 0) return false;
    if (is_register_copy(instruction)) return is_used(chain, instruction.operands[0].index, steps);
    const auto is_result = [&](u32 variable) { return variable < chain.function.result_count; };
    return !reaches_variable(instruction, "st", 0, is_result) || result_is_used(chain, steps);
  });
}

}  // namespace

bool value_is_used(const CallChain& chain, u32 reg) {
  int steps = 0;
  return is_used(chain, reg, steps);
}

}  // namespace gridmark::sim
