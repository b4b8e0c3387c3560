// Writes out a sum of sums and products, to see which of its terms cancel, as `t` does in `x + t - t`.
#pragma once

#include "cuda/sim/result_watch.h"

namespace gridmark::sim {

bool is_sum_or_product(const Step& step);

/// The sources that the result of such a Step depends on for more than its rounding. `results` may be null.
std::vector<RegisterAt> inputs_of_sum(const Program& program, const Dataflow& dataflow, const ResultWatch* results,
                                      u32 step);

}  // namespace gridmark::sim
