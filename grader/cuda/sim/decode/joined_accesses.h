// ptxas joins a thread's accesses to neighbouring words of shared memory into one of 8 or 16 bytes, where it can prove
// that the wide one is aligned. The simulator makes each access as the PTX has it, and counts them as the GPU would.
#pragma once

#include "cuda/sim/decode/register_use.h"
#include "cuda/sim/decode/variable_layout.h"
#include "cuda/sim/observer.h"

namespace gridmark::sim {

/// One entry for each instruction of the function. Only what ptxas joins for both sm_80 and sm_90 is found.
std::vector<JoinedPart> find_joined_accesses(const ptx::Function& function, const ControlFlow& flow,
                                             const std::vector<RegisterUse>& uses, const ptx::Module& module,
                                             const VariableLayout& layout);

}  // namespace gridmark::sim
