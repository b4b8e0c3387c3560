// A block has 16 barriers, which `bar.sync id, count` and `bar.arrive id, count` name. Each counts whole warps: a warp
// arrives once all its threads that have not exited are there, and then counts as 32.
#pragma once

#include <span>

#include "cuda/sim/warp.h"

namespace gridmark::sim {

class NamedBarriers {
 public:
  /// Counts the warps that have arrived, and releases those that can go on. Returns whether there are any. If there are
  /// none and no thread `is_polling`, all that wait are at a barrier for the whole block. Throws Stopped if a barrier
  /// is misused, or can never complete.
  bool advance(std::span<Warp> warps, bool is_polling);

 private:
  static constexpr u32 kIds = 16;

  /// What one warp asks of a barrier.
  struct Arrival {
    BarrierKind kind;
    u32 id, threads;
    int line;
  };
  struct Phase {
    u32 expected = 0, arrived = 0;  ///< threads
    Mask waiting = 0;               ///< warps
    int line = 0;                   ///< of a warp that waits, or else of one that has arrived
  };

  static Arrival arrival_of(const Warp& warp, u32 whole_block);
  /// Returns whether any warp can go on.
  bool count(std::span<Warp> warps, Warp& warp, const Arrival& arrival);
  void complete(std::span<Warp> warps, u32 id);
  /// A barrier for the whole block does not wait for warps that have exited. Returns whether that completes any.
  bool complete_without_exited(std::span<Warp> warps);
  /// Called when warps wait and none can go on.
  [[noreturn]] void report_stall(std::span<const Warp> warps) const;

  std::array<Phase, kIds> phases_{};
  Mask waiting_ = 0;  ///< the warps that wait in any of those
};

}  // namespace gridmark::sim
