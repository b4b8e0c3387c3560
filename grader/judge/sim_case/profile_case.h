#pragma once

#include "evidence/workload_profile.h"
#include "judge/sim_case/sim_program.h"

namespace gridmark {

/// Counts the case's work from a sample of its blocks, on a simulated card with this many multiprocessors. A kernel
/// whose blocks cannot be run to their end is counted at a smaller size, and scaled up by the lab's work items.
WorkloadProfile profile_case(SimProgram& program, const Case& c, int multiprocessors);

}  // namespace gridmark
