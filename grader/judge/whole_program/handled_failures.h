// Right code may try a call that fails, and then do without it. A whole program has no oracle to show that its results
// are right all the same, so this looks at how it goes on.
#pragma once

#include "judge/whole_program/program_simulator.h"

namespace gridmark {

/// Makes warnings of the findings about the failed calls that the program handles. `run` had this bound.
void excuse_handled_failures(ProgramSimulator& program, const ProgramFacts& run, const sim::WorkBound& bound,
                             std::vector<Finding>& findings);

}  // namespace gridmark
