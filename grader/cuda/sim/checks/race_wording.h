// The words of a race's finding: what happened, and the fix that suits where the two threads are.
#pragma once

#include "cuda/sim/checks/happens_before.h"
#include "evidence/finding_log.h"

namespace gridmark::sim {

struct RacingAccess {
  Stamp stamp;
  int line;
};

struct Race {
  RacingAccess earlier, now;
  std::string element;
  bool in_shared_memory;
  bool is_harmless;
  bool is_allowed;           ///< it is of the kind that may be benign
  bool is_non_coherent;      ///< the two are ordered, but one is a non-coherent load
  int barrier_line;          ///< of the last barrier that the block passed
  bool may_be_asynchronous;  ///< the kernel has asynchronous copies
};

Wording describe_race(const Race& race, const HappensBefore& order);

}  // namespace gridmark::sim
