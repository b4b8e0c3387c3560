#pragma once

#include "cuda/sim/decode/register_use.h"
#include "cuda/sim/decode/variable_layout.h"

namespace gridmark::sim {

/// For each integer of a function, the largest power of two up to kWidestAlignment that ptxas knows to divide it.
class KnownAlignment {
 public:
  KnownAlignment(const ptx::Function& function, const ptx::Module& module, const VariableLayout& layout);

  u32 of(const ptx::Operand& operand) const;

 private:
  u32 of_address(const ptx::Variable& variable) const;
  u32 of_result(const ptx::Instruction& instruction) const;

  const ptx::Function& function_;
  const ptx::Module& module_;
  const VariableLayout& layout_;
  std::vector<u32> registers_;
};

}  // namespace gridmark::sim
