// The order that threads make through memory, by PTX's release and acquire patterns:
//
//   1. A fence records all that is ordered before its thread.
//   2. A later strong write releases that record to its location. Updates add to what a location holds, which makes a
//      release sequence; a store replaces it.
//   3. A strong read of the location observes what it holds.
//   4. A later fence acquires what its thread has observed.
//
// A releasing write does steps 1 and 2 at once, and an acquiring read 3 and 4. Each step is kept for both scopes, and a
// barrier or __syncwarp pools the state of its threads.
#pragma once

#include <unordered_map>

#include "cuda/sim/checks/vector_clock.h"
#include "cuda/sim/checks/warp_clocks.h"

namespace gridmark::sim {

class ReleaseOrder {
 public:
  ReleaseOrder(const WarpClocks& warps, const Epochs& epochs, const RaceBudget& budget)
      : warp_clocks_(warps), epochs_(epochs), clocks_(budget) {}

  void begin_launch();
  /// Blocks are numbered in the order in which they run.
  void begin_block(u32 block);
  void pass_barrier();
  void sync_warp(u32 warp, Mask lanes) {
    if (has_lane(unpooled_warps_, warp)) pool_lanes(warp, lanes);
  }
  /// `now` is later than all of the threads' accesses so far.
  void fence(const Fence& fence, Time now);
  /// `changing` are the lanes whose write changes the value. No reader can tell that the others have written.
  void note_strong(const Access& access, Mask changing, Time now);
  void end_phase(Address barrier);

  /// Whether `thread` has acquired what thread `earlier` of `block` did at `time`.
  bool has_acquired(u32 thread, u32 block, u32 earlier, Time time) const;
  /// Whether it has observed a release of that, so that only a fence of its own is lacking.
  bool has_observed(u32 thread, u32 block, u32 earlier, Time time) const;

 private:
  template <class T>
  struct ByScope {
    T block{}, device{};

    T& operator[](Scope scope) { return scope == Scope::block ? block : device; }
  };
  /// All that is ordered before one thread at some time. The parts are joined only when they are released.
  struct View {
    VectorClock clock;
    Time barrier = 0, warp_sync = 0, own = 0;
  };
  struct Thread {
    VectorClock acquired;
    ByScope<VectorClock> observed;
    ByScope<View> fenced;
  };
  struct Location {
    ByScope<VectorClock> released;
    VectorClock completed;      ///< of an mbarrier, what had been released when its last phase ended
    u32 block = 0, thread = 0;  ///< of the last write; `released.block` holds for that block only
  };
  using Locations = std::unordered_map<Address, Location>;

  const Thread& state_of(u32 thread) const {
    return has_lane(own_warps_, thread / kLanes) ? threads_[thread] : common_;
  }
  /// The states of a warp's lanes, to be changed.
  Thread* change_warp(u32 warp);
  View view_of(u32 thread, Time now);
  template <class ViewOfLane>
  VectorClock join_views(u32 warp, Mask lanes, ViewOfLane view_of_lane);
  Thread pooled(u32 warp, Mask lanes);
  void pool_lanes(u32 warp, Mask lanes);
  Locations& locations_in(const Region& region) { return region.space == ptx::Space::shared ? shared_ : global_; }
  void release(const Access& access, Mask lanes, Time now);
  void observe(const Access& access, Mask acquiring, Scope scope);

  const WarpClocks& warp_clocks_;
  const Epochs& epochs_;
  ClockFactory clocks_;
  u32 block_ = 0;
  Thread common_;                ///< the state of every thread at the last barrier
  std::vector<Thread> threads_;  ///< valid for `own_warps_`
  Mask own_warps_ = 0;           ///< the warps whose state has changed since the last barrier
  Mask unpooled_warps_ = 0;      ///< those of them whose lanes may differ
  Locations global_, shared_;
};

}  // namespace gridmark::sim
