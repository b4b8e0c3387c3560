// Vector clocks for the order between two barriers of a block, which comes from __syncwarp, and from atomics and
// mbarriers in shared memory. Threads with equal clocks share one copy, so a warp costs about as much as a thread.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "cuda/sim/observer.h"

namespace gridmark::sim {

using Time = u32;

class BlockClocks {
 public:
  /// Call this at a block's start and at each of its barriers, which order everything that came before.
  void restart(u32 warps);
  /// Orders what any of the lanes did before `now` ahead of what all of them do next.
  void sync_warp(u32 warp, Mask lanes, Time now);
  /// Merges each thread's clock, with its own accesses before `now`, into the clock of the location that it accesses.
  void release(const Access& access, Time now);
  /// Merges each location's clock into its thread's. An mbarrier gives its clock as of the end of its last phase.
  void acquire(const Access& access);
  void end_phase(Address barrier);

  /// Whether what thread `earlier` did at `time` is ordered before what `thread` does now.
  bool knows(u32 thread, u32 earlier, Time time) const;

 private:
  /// For each thread of the block, a time. The accesses of that thread before that time are ordered.
  using Clock = std::vector<Time>;
  using SharedClock = std::shared_ptr<const Clock>;
  struct Location {
    Clock released;
    SharedClock visible;  ///< the snapshot of `released` that an acquire gets; null if there is no valid one
  };
  struct Acquired {
    SharedClock clock, last_source;
  };

  static SharedClock joined(const SharedClock& a, const SharedClock& b);
  void pool_acquired(u32 warp, Mask lanes);

  u32 warps_ = 0;
  Lanes<Time> whole_warp_syncs_{};
  std::vector<Lanes<Lanes<Time>>> lane_clocks_;  ///< by warp and lane; empty until only part of a warp syncs
  std::vector<Acquired> acquired_;               ///< by thread; empty until one acquires
  std::map<Address, Location> locations_;
};

}  // namespace gridmark::sim
