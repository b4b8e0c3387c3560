// The simulator runs everything in one order, but a GPU may choose any order that the program allows. HappensBefore
// decides whether an earlier access must come before the current one in all of those orders.
//
// One clock serves the whole run. It ticks at each operation (a launch, copy or fill), block, barrier, __syncwarp and
// atomic. A time and a thread number therefore identify an access, and most questions take one comparison with Epochs.
// The rest go to StreamOrder, to BlockClocks, or to a search through the launch's global atomics.
#pragma once

#include <map>
#include <set>
#include <string>

#include "cuda/sim/checks/block_clocks.h"
#include "cuda/sim/checks/stream_order.h"

namespace gridmark::sim {

/// The times at which the scopes around the current access began, widest scope first.
struct Epochs {
  Time window = 1;  ///< every access before this time is ordered before the current one
  Time operation = 1;
  Time block = 1;
  Time barrier = 1;  ///< of the block's latest barrier, or of the block's start
};

enum class Relation : u8 { same_warp, same_block, other_block, other_stream };

class HappensBefore {
 public:
  void add_stream(Handle stream, bool non_blocking) { streams_.add_stream(stream, non_blocking); }
  void submit(const Command& command);
  void begin_launch(const Launch& launch);
  void begin_block();
  void pass_barrier();
  void sync_warp(const Warp& warp, Mask lanes);
  /// Call this after the access has been checked, since the order that an atomic acquires does not apply to itself.
  void note_atomic(const Access& access);
  void end_phase(Address barrier) { block_clocks_.end_phase(barrier); }

  Time now() const { return now_; }
  const Epochs& epochs() const { return epochs_; }

  /// Whether what thread `earlier` did at `time` comes before what `thread` of the current block does now.
  bool ordered(Time time, u32 earlier, u32 thread) {
    if (time < epochs_.window) return true;
    if (time >= epochs_.block && (time < epochs_.barrier || earlier == thread)) return true;
    return ordered_indirectly(time, earlier, thread);
  }
  Relation relation(Time time, u32 earlier, u32 thread) const;
  /// "thread (3, 1) of block (0, 0)", or what kind of operation it was.
  std::string describe(Time time, u32 thread) const;

 private:
  struct Operation {
    Time start;
    const char* kind;
    const std::string* kernel = nullptr;
    Dim3 grid, block;
  };
  enum class EventKind : u8 { atomic, barrier, warp_sync };
  /// Order through atomics in global memory is worked out from a log of these, and only when nothing else orders two
  /// accesses. The log is kept only for kernels that have an acquiring atomic.
  struct SyncEvent {
    Time time;
    u32 block, thread;
    EventKind kind;
    bool acquires, releases;
    u64 detail;  ///< an atomic's address, or the lanes of a __syncwarp
  };
  /// A backward search of the log for `thread`: the threads, blocks and addresses that it is known to be ordered after.
  struct Knowledge {
    u32 thread = 0;
    std::size_t events_then = 0, next_event = 0;
    std::map<std::pair<u32, u32>, Time> threads;
    std::map<u32, Time> blocks;
    std::set<Address> locations;
  };

  /// If a launch logs this many events, accesses that global atomics might order are assumed to be ordered.
  static constexpr std::size_t kMostEvents = 2000000;
  /// The same is assumed once the searches of a launch's log have taken more steps than this.
  static constexpr u64 kMostEventsSearched = 20000000;

  bool ordered_indirectly(Time time, u32 earlier, u32 thread);
  bool ordered_by_atomics(Time time, u32 earlier, u32 thread);
  void learn(const SyncEvent& event);
  void log(const SyncEvent& event);
  u32 operation_at(Time time) const;
  u32 block_at(Time time) const;
  u32 current_block() const { return block_starts_.size() - 1; }

  StreamOrder streams_;
  Time now_ = 1;
  Epochs epochs_;
  std::vector<Operation> operations_;
  std::vector<Time> block_starts_;  ///< of the current launch
  u32 warps_ = 0;
  BlockClocks block_clocks_;
  bool logs_ = false, acquired_globally_ = false;
  u64 events_searched_ = 0;
  std::vector<SyncEvent> events_;
  Knowledge knowledge_;
};

}  // namespace gridmark::sim
