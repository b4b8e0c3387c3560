#pragma once

#include <optional>

#include "cuda/sim/decode/program_builder.h"
#include "cuda/sim/decode/register_use.h"

namespace gridmark::sim {

/// Where one function keeps its registers, parameters and local variables. Lanes never touch each other's part of a
/// slot, so all inlined copies of a function share one Frame, unless they are nested by recursion.
class Frame {
 public:
  Frame(ProgramBuilder& builder, const ptx::Function& function);

  const ptx::Function& function;
  const ControlFlow flow;
  const std::vector<RegisterUse> uses;

  Value reg(u32 index) {
    in_use_[index] = true;
    return registers_[index];
  }
  /// Makes a register another name for a fixed value, if that is all that it ever holds.
  bool alias(u32 index, Value fixed);
  /// The lanes in which a register holds no value. Only for those that may be unwritten.
  Value unwritten_flag(u32 index) const { return unwritten_flags_.at(index); }

  /// The parameters and results of calls live in registers: one for a scalar, and one for each word of a struct.
  const std::vector<Value>& parameter(u32 variable);
  bool is_kernel_parameter(u32 variable) const { return function.is_kernel && variable < function.parameter_count; }
  /// The function's own struct parameters whose address it takes, which need a copy in local memory.
  const std::vector<u32>& addressed_parameters() const { return addressed_parameters_; }

  /// The generic address of byte `offset` of one of the function's variables.
  Address address_of(u32 variable, u64 offset);
  /// The depot, if this register always points at its start.
  std::optional<u32> depot_in(u32 reg) const;

 private:
  struct Piece {
    u64 offset, bytes;
    Address address;
  };
  void assign_registers();
  void find_addresses_taken();
  std::vector<Piece> make_pieces(const ptx::Variable& variable);

  ProgramBuilder& builder_;
  std::vector<Value> registers_;
  std::vector<bool> in_use_;
  std::map<u32, Value> unwritten_flags_;
  std::map<u32, std::vector<Value>> parameters_;
  std::vector<u32> addressed_parameters_;
  std::map<u32, std::vector<Piece>> pieces_;
  std::optional<u32> depot_;
};

}  // namespace gridmark::sim
