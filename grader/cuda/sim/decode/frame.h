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
  /// Makes a register an alias of a fixed value, if it never holds anything else. Returns whether it is now an alias.
  bool alias(u32 index, Value fixed);
  /// A predicate of the lanes in which a register holds no value. It exists only if `may_be_unwritten` is set.
  Value unwritten_flag(u32 index) const { return unwritten_flags_.at(index); }

  /// The parameters and results of calls live in registers: one for a scalar, and one for each word of a struct.
  const std::vector<Value>& parameter(u32 variable);
  bool is_kernel_parameter(u32 variable) const { return function.is_kernel && variable < function.parameter_count; }
  /// The function's own struct parameters whose address it takes, which need a copy in local memory.
  const std::vector<u32>& addressed_parameters() const { return addressed_parameters_; }

  /// The generic address of byte `offset` of one of the function's variables.
  Address address_of(u32 variable, u64 offset);
  /// If `reg` always points at the depot, the array in which nvcc keeps all of a function's locals, returns its index.
  std::optional<u32> depot_in(u32 reg) const;
  /// `access` must be a load or store in the function's body.
  JoinedPart joined_part(const ptx::Instruction& access) const;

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
  std::vector<JoinedPart> joined_;  ///< by instruction; empty for -G code
};

}  // namespace gridmark::sim
