// Right code may read a value that nothing wrote, and then discard it. A whole program has no oracle to show that it
// did, so it is run again with other values in the place of the unwritten ones.
#pragma once

#include "judge/whole_program/program_simulator.h"

namespace gridmark {

/// Whether those values change what kernels print, what is copied to the host, or whether a kernel fails. This runs the
/// unoptimised build, which alone keeps every such read as it was written.
Agreement vary_unwritten_values(ProgramSimulator& program, const sim::WorkBound& bound);

}  // namespace gridmark
