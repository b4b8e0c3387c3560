// What orders the threads of a block between two of its barriers: __syncwarp, and atomics and barrier objects in shared
// memory. These are vector clocks. Threads that know the same share one, so a warp costs about as much as a thread.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "cuda/sim/observer.h"

namespace gridmark::sim {

using Time = u32;

class BlockClocks {
 public:
  /// At a block's start and at each of its barriers, which order everything that came before.
  void restart(u32 warps);
  /// Accesses before `now` by any of the lanes become known to all of them.
  void sync_warp(u32 warp, Mask lanes, Time now);
  /// The access's threads leave what they know, and their own accesses before `now`, at its locations.
  void release(const Access& access, Time now);
  /// They learn what was left there; at a barrier object, only up to the end of its last phase.
  void acquire(const Access& access);
  void end_phase(Address barrier);

  bool knows(u32 thread, u32 earlier, Time time) const;

 private:
  /// For each thread of the block, the time before which its accesses are known.
  using Clock = std::vector<Time>;
  using SharedClock = std::shared_ptr<const Clock>;
  struct Location {
    Clock released;
    SharedClock visible;  ///< a copy of `left`, if a current one has been made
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
