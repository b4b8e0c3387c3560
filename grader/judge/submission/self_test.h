// The tests that `gridmark doctor` runs on this machine.
#pragma once

#include "cuda/compile/builder.h"

namespace gridmark {

/// Builds a right program and runs it in the simulator, as a student's would be. Throws SetupError if that fails.
void prove_a_run(const Builder& builder, int architecture);

/// Makes a program try to open a file outside the sandbox, and the compiler too if the toolkit is confined. Throws
/// SetupError unless each is refused.
void prove_confinement(const Builder& builder, int architecture);

}  // namespace gridmark
