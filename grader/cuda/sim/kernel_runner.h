#pragma once

#include <span>

#include "cuda/sim/hang/loop_slice.h"
#include "cuda/sim/warp.h"

namespace gridmark::sim {

/// Runs launches of one kernel, block after block. It keeps its warps and regions from one launch to the next.
class KernelRunner {
 public:
  KernelRunner(Machine& machine, const Program& program) : launch_{machine, program}, slices_(program) {}

  /// Runs all of a launch's blocks, in the order of the machine's schedule.
  void run(const call::Launch& shape, std::span<const std::byte> parameters);
  /// Starts a launch whose blocks the caller chooses.
  void begin(const call::Launch& shape, std::span<const std::byte> parameters);
  /// `last` says that every other block has run. If this throws, another block can still be run.
  void run_block(u64 index, bool last);

  const Launch& launch() const { return launch_; }

 private:
  void make_warps();
  void make_regions();
  void start_warp(Warp& warp);
  void set_fixed_values(std::span<const std::byte> parameters);
  /// Which of `count` blocks or warps has this turn.
  u64 scheduled(u64 turn, u64 count) const {
    return launch_.machine.schedule == Schedule::forward ? turn : count - 1 - turn;
  }
  void run_warps(bool last);
  /// Releases the threads that wait at a block barrier. Returns false if there are none, so that the block has ended.
  bool pass_barrier();

  Launch launch_;
  SliceCache slices_;
  std::vector<Warp> warps_;
  ZeroedArray<std::byte> registers_;
};

}  // namespace gridmark::sim
