// What becomes of the bytes without a value that a load meets. One that is computed with is a fault. A copy of a struct
// takes its padding and unset members along, which is none, so those bytes hold no value at the target either.
#pragma once

#include "cuda/sim/access.h"

namespace gridmark::sim {

/// Reads each lane's bytes into `data`, and reports those without a value that the program may need.
void read_checking_values(Access& access, std::byte* data);

/// Makes the load or the store of a copy pass on which bytes hold no value.
void carry_gaps(Instruction& instruction, Step& step);

}  // namespace gridmark::sim
