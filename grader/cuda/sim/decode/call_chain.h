#pragma once

#include "cuda/ptx/module.h"
#include "cuda/sim/lanes.h"

namespace gridmark::sim {

/// A function that is being inlined, and the calls that lead to it.
struct CallChain {
  const ptx::Function& function;
  const CallChain* caller = nullptr;
  const ptx::Instruction* call = nullptr;  ///< in the caller
};

/// False if a register's value is only copied and returned, until a caller drops it. In -G code even atomicAdd is a
/// function, which returns the old value whether or not the student wants it.
bool value_is_used(const CallChain& chain, u32 reg);

}  // namespace gridmark::sim
