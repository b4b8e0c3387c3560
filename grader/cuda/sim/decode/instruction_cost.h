#pragma once

#include "cuda/ptx/module.h"
#include "cuda/sim/program.h"

namespace gridmark::sim {

/// What ptxas typically makes of the instruction. `step` has its kind and its type.
InstructionCost cost_of(const ptx::Instruction& instruction, const Step& step);

}  // namespace gridmark::sim
