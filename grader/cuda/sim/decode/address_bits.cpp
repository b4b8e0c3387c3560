#include "cuda/sim/decode/address_bits.h"

#include <algorithm>
#include <utility>

namespace gridmark::sim {
namespace {

bool takes_bits_apart(const ptx::Instruction& instruction) {
  constexpr std::array<std::string_view, 10> kOpcodes{"and", "or",  "lop3", "shr", "shf",
                                                      "bfe", "bfi", "prmt", "div", "rem"};
  return std::ranges::count(kOpcodes, instruction.opcode) > 0 ||
         (instruction.opcode == "cvt" && has_modifier(instruction, {"u8", "s8", "u16", "s16"}));
}

/// The registers of one function whose values may have been computed from the array's address.
class AddressHolders {
 public:
  AddressHolders(const ptx::Function& function, const ptx::Variable& array, bool is_in_memory)
      : function_(function), array_(array), holds_(function.registers.size()) {
    for (bool grew = true; std::exchange(grew, false);) {
      for (const ptx::Instruction& instruction : function.body) {
        if (!(is_in_memory && loads_from_memory(instruction)) && !is_read_by(instruction)) continue;
        for (const u32 reg : registers_written(instruction)) {
          const ptx::Type type = function.registers[reg].type;
          if (holds_[reg] || type == ptx::Type::pred || ptx::is_float(type)) continue;
          holds_[reg] = grew = true;
        }
      }
    }
  }

  /// Whether any instruction that `accepts` takes reads such a value, other than as the address of its access.
  bool reach(bool (*accepts)(const ptx::Instruction&)) const {
    return std::ranges::any_of(function_.body, [&](const auto& each) { return accepts(each) && is_read_by(each); });
  }

 private:
  bool loads_from_memory(const ptx::Instruction& instruction) const {
    if (instruction.operands.size() < 2 || instruction.operands[1].kind != Kind::address) return false;
    const auto is_kernel_parameter = [&](const ptx::Operand& base) {
      return base.kind == Kind::variable && function_.is_kernel && base.index < function_.parameter_count;
    };
    return std::ranges::none_of(instruction.operands[1].items, is_kernel_parameter) &&
           !has_modifier(instruction, {"f32", "f64"});
  }

  bool is_in(const ptx::Operand& operand) const {
    switch (operand.kind) {
      case Kind::reg: return holds_[operand.index];
      case Kind::variable: return &function_.variables[operand.index] == &array_;
      case Kind::symbol: return operand.name == array_.name;
      case Kind::address: return false;
      default: return std::ranges::any_of(operand.items, [&](const ptx::Operand& item) { return is_in(item); });
    }
  }

  bool is_read_by(const ptx::Instruction& instruction) const {
    return std::any_of(instruction.operands.begin() + (writes_first_operand(instruction) ? 1 : 0),
                       instruction.operands.end(), [&](const ptx::Operand& operand) { return is_in(operand); });
  }

  const ptx::Function& function_;
  const ptx::Variable& array_;
  std::vector<bool> holds_;
};

bool stores_its_source(const ptx::Instruction& instruction) {
  return instruction.opcode == "st" || instruction.opcode == "atom" || instruction.opcode == "red";
}

}  // namespace

bool looks_at_address_bits(const FunctionList& functions, const ptx::Variable& array) {
  const auto reaches = [&](bool (*accepts)(const ptx::Instruction&), bool is_in_memory) {
    return std::ranges::any_of(functions, [&](const ptx::Function* function) {
      return AddressHolders(*function, array, is_in_memory).reach(accepts);
    });
  };
  return reaches(takes_bits_apart, reaches(stores_its_source, false));
}

}  // namespace gridmark::sim
