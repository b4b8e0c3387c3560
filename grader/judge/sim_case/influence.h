#pragma once

#include <string>

#include "judge/sim_case/sim_program.h"

namespace gridmark {

/// Changes the inputs of a small case, to learn which of them count otherwise towards its first wrong element than they
/// do for the oracle, and says so in a sentence. Empty if it finds none.
std::string describe_influence(SimProgram& program, const Case& c);

}  // namespace gridmark
