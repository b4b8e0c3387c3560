#pragma once

#include "judge/timing/bench_context.h"

namespace gridmark::gpu {

Peaks measure_peaks(BenchContext& bench);

}  // namespace gridmark::gpu
