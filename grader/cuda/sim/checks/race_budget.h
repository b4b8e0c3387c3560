#pragma once

#include <limits>

#include "cuda/sim/checks/stamp.h"

namespace gridmark::sim {

/// How much the race checker may remember and search. Past any of these it stops the run as unsupported, because it can
/// no longer tell whether two accesses are ordered.
struct RaceBudget {
  u64 history_entries = 1 << 24;
  u64 history_steps = 1000000000;  ///< in each launch
  u64 clock_bytes = u64{512} << 20;
  u64 clock_steps = 500000000;  ///< in each launch
  u64 ticks = std::numeric_limits<Time>::max();
};

}  // namespace gridmark::sim
