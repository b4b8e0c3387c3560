// Races are detected here. Two accesses to one byte of shared or global memory race if they are rivals (stamp.h) and
// nothing in the program orders them. Whether the race did harm in this run does not matter.
//
// Each region has a Shadow (shadow.h), whose cells hold Stamps for the earlier accesses to each location (history.h).
// `on_access` and `on_transfer` pass each cell that they touch to `read` or `write`. Those compare the new stamp with
// the cell's stamps in `races`, which asks HappensBefore (happens_before.h) whether the two are ordered. If they are
// not, `report` logs the finding. The other hooks only tell HappensBefore of the events that create order.
#pragma once

#include <functional>
#include <map>
#include <optional>

#include "cuda/sim/checks/non_coherent_loads.h"
#include "cuda/sim/checks/read_only_phases.h"
#include "cuda/sim/checks/shadow.h"
#include "evidence/finding_log.h"

namespace gridmark::sim {

/// One pair of racing accesses. `thread` makes the later one, unless that is a transfer.
struct RacingPair {
  Cause cause;
  const Region& region;
  u32 offset, thread;
  Relation relation;
};

class RaceChecker : public Observer {
 public:
  /// `on_race` is told of every racing pair, whereas the log keeps the words of only the first.
  explicit RaceChecker(FindingLog& log, std::function<void(const RacingPair&)> on_race = {},
                       const RaceBudget& budget = {})
      : log_(log), on_race_(std::move(on_race)), order_(budget) {}

  /// From now on, a race in global memory within one launch matters only if results are wrong, unless it is of two
  /// stores of different values.
  void allow_benign_races() { allows_benign_ = true; }

  void on_stream(Handle stream, bool non_blocking) override { order_.add_stream(stream, non_blocking); }
  void on_discard(const Region& region) override {
    if (region.id < shadows_.size()) shadows_[region.id].reset();
  }
  void on_command(const Command& command) override { order_.submit(command); }
  void on_transfer(const Region& region, u64 offset, u64 bytes, const std::byte* stored) override;
  void on_launch(const Launch& launch) override;
  void on_block(const Launch& launch) override;
  void on_suspend(const Launch& launch) override;
  void on_resume(const Launch& launch) override;
  void on_barrier(const Barrier& barrier) override {
    order_.pass_barrier();
    barrier_line_ = barrier.line;
    set_interest({phases_.begins_at(barrier) ? SharedReads::none : SharedReads::each});
  }
  void on_arrival(const Warp& warp, u32 id) override;
  void on_named_barrier(const NamedBarrier& barrier) override { order_.pass_named_barrier(barrier); }
  void on_warp_sync(const Warp& warp, Mask lanes) override { order_.sync_warp(warp, lanes); }
  void on_fence(const Fence& fence) override { order_.fence(fence); }
  void on_phase_end(Address barrier) override { order_.end_phase(barrier); }
  void on_access(const Access& access) override;

 private:
  /// The part of an access that falls on one cell.
  struct CellAccess {
    const Region& region;
    const Epochs& epochs;
    u32 offset;
    Stamp stamp;
    u32 step = 0;       ///< of a store
    Time observed = 0;  ///< the thread knows that the cell's strong writes before this time have happened
  };

  /// Races with the same key in the same region are reported as one finding.
  struct RaceKey {
    int line = 0, earlier_line = 0;
    bool harmless = false, non_coherent = false, is_allowed = false;

    bool operator==(const RaceKey&) const = default;
  };

  struct SuspendedBlock {
    HappensBefore::SuspendedBlock order;
    int barrier_line;
    Interest interest;
  };

  Shadow& shadow_of(const Region& region);
  Stamp first_stamp_of(const Access& access);
  bool races(Stamp earlier, const CellAccess& touch);
  bool races_with_rival(Stamp earlier, const CellAccess& touch);
  void note_observed(Cell& cell, CellAccess& touch);
  void check_list(Cell& cell, const CellAccess& touch);
  void read(Cell& cell, CellAccess touch);
  /// `equal` says that the value being written is the one that the cell's last write stored.
  void write(Cell& cell, CellAccess touch, bool equal);
  void check_reads(CellTable& cells, const Access& access, Stamp first_thread, const Epochs& epochs);
  /// `Word` is as wide as the cells.
  template <class Word>
  void check_writes(CellTable& cells, const Access& access, Stamp first_thread, const Epochs& epochs);
  void check(Shadow& shadow, const Access& access, Stamp first_thread, const Epochs& epochs);
  void report(const CellAccess& touch, Stamp earlier, bool harmless);
  /// The lanes of an access mostly have the same race, so `report` only counts repeats, and this logs that count.
  void log_repeats(const Region& region);
  static Cause cause_of(const RaceKey& race, const Region& region);

  FindingLog& log_;
  std::function<void(const RacingPair&)> on_race_;
  bool allows_benign_ = false;
  HappensBefore order_;
  History history_{order_};
  NonCoherentLoads non_coherent_;
  ReadOnlyPhases phases_;
  std::vector<std::unique_ptr<Shadow>> shadows_;  ///< by region id
  std::map<u64, SuspendedBlock> suspended_;       ///< by Launch::block_number
  std::optional<RaceKey> last_race_;
  u64 repeats_ = 0;
  int barrier_line_ = 0;  ///< the line of the last barrier that this block passed
  bool in_library_kernel_ = false, copies_asynchronously_ = false;
};

}  // namespace gridmark::sim
