// Completes a run's counts with those that need the whole run: elements, arithmetic, and copies that can overlap.
#pragma once

#include "cuda/sim/checks/work_log.h"

namespace gridmark::sim {

struct MeasuredWork {
  LineCounters lines;
  Counters useful;  ///< the part that reaches the results
};

MeasuredWork measure_work(WorkLog log, const std::vector<GivenArray>& arrays);

}  // namespace gridmark::sim
