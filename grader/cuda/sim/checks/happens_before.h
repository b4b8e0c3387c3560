// The simulator runs everything in one order, but a GPU may choose any order that the program allows. HappensBefore
// decides whether an earlier access must come before the current one in all of those orders.
//
// One clock serves the whole run. It ticks at each operation (a launch, copy or fill), block, barrier, __syncwarp,
// fence and strong access. A time and a thread number therefore identify an access, and most questions take one
// comparison with Epochs. The rest go to StreamOrder, WarpClocks or ReleaseOrder.
#pragma once

#include <string>

#include "cuda/server/stream_order.h"
#include "cuda/sim/checks/release_order.h"
#include "cuda/sim/checks/signal_log.h"

namespace gridmark::sim {

enum class Relation : u8 { same_warp, same_block, other_block, other_stream };

class HappensBefore {
 public:
  explicit HappensBefore(const RaceBudget& budget) : budget_(budget) {}

  const RaceBudget& budget() const { return budget_; }
  void add_stream(Handle stream, bool non_blocking) { streams_.add_stream(stream, non_blocking); }
  void submit(const Command& command);
  void begin_launch(const Launch& launch);
  void begin_block(Dim3 index);
  void pass_barrier();
  void sync_warp(const Warp& warp, Mask lanes);
  void fence(const Fence& fence);
  /// Call this after the access has been checked, since the order that it acquires does not apply to itself.
  void note_strong(const Access& access);
  void end_phase(Address barrier) { releases_.end_phase(barrier); }

  Time now() const { return now_; }
  /// Only one block can reach shared memory, so its window begins at the last barrier.
  const Epochs& epochs_in(const Region& region) const {
    return region.space == ptx::Space::shared ? shared_epochs_ : epochs_;
  }

  /// Whether `earlier` comes before the access `now` of the current block.
  bool ordered(Stamp earlier, Stamp now) const {
    const Time time = earlier.time();
    if (time < epochs_.window) return true;
    if (time >= epochs_.block && (time < epochs_.barrier || earlier.thread() == now.thread())) return true;
    return ordered_indirectly(earlier, now);
  }
  /// Whether the launch that ran at this time can order accesses through memory.
  bool can_release(Time time) const { return operations_[operation_at(time)].releases; }
  bool on_one_stream(Time a, Time b) const {
    return operations_[operation_at(a)].stream == operations_[operation_at(b)].stream;
  }

  Relation relation(Stamp earlier, Stamp now) const;
  MissingFence missing_fence(Stamp earlier, Stamp now) const;
  /// "thread (3, 1) of block (0, 0)", or what kind of operation it was.
  std::string describe(Stamp access) const;

 private:
  struct Operation {
    Time start;
    Handle stream;
    const char* kind;
    const std::string* kernel = nullptr;
    Dim3 grid, block;
    bool releases = false;
  };

  Time tick();
  void begin_barrier_epoch();
  bool ordered_indirectly(Stamp earlier, Stamp now) const;
  u32 operation_at(Time time) const {
    return time >= epochs_.operation ? operations_.size() - 1 : past_operation(time);
  }
  u32 past_operation(Time time) const;
  u32 block_at(Time time) const;
  u32 current_block() const { return block_starts_.size() - 1; }

  const RaceBudget budget_;
  StreamOrder streams_;
  Time now_ = 1;
  alignas(sizeof(Epochs)) Epochs epochs_, shared_epochs_;
  std::vector<Operation> operations_;
  std::vector<Time> block_starts_;  ///< of the current launch, in the order in which its blocks ran
  std::vector<Dim3> block_indices_;
  WarpClocks warp_clocks_;
  ReleaseOrder releases_{warp_clocks_, epochs_, budget_};
  SignalLog signals_;
};

}  // namespace gridmark::sim
