// Some reads of unwritten memory are not the program's doing. Thrust and CUB copy a struct's padding, and read
// the rest of a partial tile and discard it.
#pragma once

#include "cuda/sim/program.h"

namespace gridmark::sim {

/// Of the `lanes` in which the Step's load meets unwritten bytes, those that may need a value there.
Mask lanes_needing_values(const Step& step, const Access& access, Mask lanes);

}  // namespace gridmark::sim
