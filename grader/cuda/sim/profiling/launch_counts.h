#pragma once

#include "cuda/sim/profiling/block_cache.h"

namespace gridmark::sim {

/// The work of some of a launch's blocks.
struct LaunchCounts {
  std::map<int, LineWork> lines;
  CriticalPath path, longest_path;
  ArrayUses arrays;  ///< summed over the blocks, so a sector that two of them touch counts twice
  /// The same, of the blocks that ran straight after the one before them in the grid. It has no weights.
  ArrayUses followers;

  void add(const LaunchCounts& other, double weight);
  /// These are the counts of one whole launch, which stands for this share of the kernel's launches.
  void add_to(KernelProfile& kernel, double share) const;
};

}  // namespace gridmark::sim
