#include "cuda/sim/decode/sure_access.h"

#include <algorithm>
#include <set>

#include "cuda/sim/decode/register_use.h"

namespace gridmark::sim {
namespace {

constexpr int kMostNestedCalls = 6;

/// Follows an address from a parameter variable through the straight code after it, and into the functions that calls.
class AddressFollower {
 public:
  AddressFollower(const ptx::Module& module, const ptx::Function& function, u32 variable, int depth = 0)
      : module_(module), function_(function), depth_(depth), holders_{{Kind::variable, variable}} {}

  bool is_accessed_from(std::size_t at) {
    while (at < function_.body.size()) {
      const ptx::Instruction& instruction = function_.body[at++];
      if (instruction.guard >= 0 || instruction.opcode == "brx" || instruction.opcode == "ret") return false;
      if (instruction.opcode == "bra") {
        if (instruction.operands[0].index < at) return false;
        at = instruction.operands[0].index;
      } else if (accesses(instruction)) {
        return true;
      } else {
        follow(instruction);
      }
    }
    return false;
  }

 private:
  bool holds(const ptx::Operand& operand) const {
    if (operand.kind != Kind::address) return holders_.contains({operand.kind, operand.index});
    return static_cast<s64>(operand.bits) >= 0 && holds(operand.items[0]);
  }

  bool accesses(const ptx::Instruction& instruction) const {
    if (instruction.opcode == "call") return callee_accesses(instruction.operands);
    const auto is_at_address = [&](const ptx::Operand& operand) {
      return operand.kind == Kind::address && holds(operand);
    };
    return !has_modifier(instruction, {"param"}) && std::ranges::any_of(instruction.operands, is_at_address);
  }

  bool callee_accesses(const std::vector<ptx::Operand>& call) const {
    const auto name = std::ranges::find(call, Kind::symbol, &ptx::Operand::kind);
    const ptx::Function* callee = call.end() - name < 2 ? nullptr : module_.function(name->name);
    if (callee == nullptr || depth_ == kMostNestedCalls) return false;
    const std::vector<ptx::Operand>& arguments = name[1].items;
    for (u32 i = 0; i < arguments.size(); ++i) {
      if (holds(arguments[i]) &&
          AddressFollower(module_, *callee, callee->result_count + i, depth_ + 1).is_accessed_from(0))
        return true;
    }
    return false;
  }

  /// A copy of the address holds it too, and so does the address of one of the element's members.
  void follow(const ptx::Instruction& instruction) {
    const std::vector<ptx::Operand>& operands = instruction.operands;
    const bool copies = operands.size() == 2 && (instruction.opcode == "mov" || instruction.opcode == "cvta" ||
                                                 has_modifier(instruction, {"param"}));
    const bool offsets = operands.size() == 3 && instruction.opcode == "add" && operands[2].kind == Kind::integer &&
                         static_cast<s64>(operands[2].bits) >= 0;
    const bool hands_on = (copies || offsets) && holds(operands[1]);
    for (const u32 reg : registers_written(instruction)) holders_.erase({Kind::reg, reg});
    if (!hands_on) return;
    const ptx::Operand& target = operands[0].kind == Kind::address ? operands[0].items[0] : operands[0];
    holders_.emplace(target.kind, target.index);
  }

  const ptx::Module& module_;
  const ptx::Function& function_;
  int depth_;
  std::set<std::pair<Kind, u32>> holders_;  ///< registers and parameter variables
};

bool every_caller_accesses_result(const ptx::Function& function, const ptx::Module& module) {
  bool is_called = false;
  for (const ptx::Function& caller : module.functions) {
    for (std::size_t i = 0; i < caller.body.size(); ++i) {
      const ptx::Instruction& call = caller.body[i];
      if (call.opcode != "call" || std::ranges::count(call.operands, function.name, &ptx::Operand::name) == 0) continue;
      const std::vector<ptx::Operand>& results = call.operands[0].items;
      if (results.empty() || !AddressFollower(module, caller, results[0].index).is_accessed_from(i + 1)) return false;
      is_called = true;
    }
  }
  return is_called;
}

}  // namespace

bool is_surely_accessed(const ptx::Function& function, std::size_t store, const ptx::Module& module) {
  const std::vector<ptx::Operand>& target = function.body[store].operands[0].items;
  if (target.empty() || target[0].kind != Kind::variable) return false;
  return target[0].index < function.result_count
             ? every_caller_accesses_result(function, module)
             : AddressFollower(module, function, target[0].index).is_accessed_from(store + 1);
}

}  // namespace gridmark::sim
