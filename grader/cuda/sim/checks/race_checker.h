// Races are detected here. Two accesses to one byte of shared or global memory race if at least one writes, they are
// not both atomic, and nothing in the program orders them. Whether the race did harm in this run does not matter.
//
// Each region has a Shadow (shadow.h), whose cells hold a Stamp for the last write and two reads of each location.
// `on_access` and `on_transfer` pass each cell that they touch to `read` or `write`. Those compare the new stamp with
// the cell's stamps in `conflicts`, which asks HappensBefore (happens_before.h) whether the two are ordered. If they
// are not, `report` logs the finding. The other hooks only tell HappensBefore of the events that create order.
#pragma once

#include <optional>

#include "cuda/sim/checks/shadow.h"
#include "evidence/finding_log.h"

namespace gridmark::sim {

class RaceChecker : public Observer {
 public:
  explicit RaceChecker(FindingLog& log) : log_(log) {}

  void on_stream(Handle stream, bool non_blocking) override { order_.add_stream(stream, non_blocking); }
  void on_command(const Command& command) override { order_.submit(command); }
  void on_transfer(const Region& region, u64 offset, u64 bytes, const std::byte* stored) override;
  void on_launch(const Launch& launch) override { order_.begin_launch(launch); }
  void on_block(const Launch& /*launch*/) override {
    order_.begin_block();
    barrier_line_ = 0;
  }
  void on_barrier(const Barrier& barrier) override {
    order_.pass_barrier();
    barrier_line_ = barrier.line;
  }
  void on_warp_sync(const Warp& warp, Mask lanes) override { order_.sync_warp(warp, lanes); }
  void on_phase_end(Address barrier) override { order_.end_phase(barrier); }
  void on_access(const Access& access) override;

 private:
  /// The part of an access that falls on one cell.
  struct CellAccess {
    const Region& region;
    u32 offset;
    Stamp stamp;
  };

  /// Races with the same key in the same region are reported as one finding.
  struct RaceKey {
    int line = 0, earlier_line = 0;
    bool harmless = false;

    bool operator==(const RaceKey&) const = default;
  };

  Shadow& shadow_of(const Region& region);
  bool conflicts(Stamp earlier, Stamp now, Time window);
  void read(Cell& cell, const CellAccess& touch, const Epochs& epochs);
  /// `equal` says that the value being written is the one that the cell's last write stored.
  void write(Cell& cell, const CellAccess& touch, bool equal, Time window);
  void check_reads(Shadow& shadow, const Access& access, Stamp first_thread, const Epochs& epochs);
  /// `Word` is as wide as the shadow's cells.
  template <class Word>
  void check_writes(Shadow& shadow, const Access& access, Stamp first_thread, Time window);
  void check(Shadow& shadow, const Access& access, Stamp first_thread, const Epochs& epochs);
  void report(const CellAccess& touch, bool writes, Stamp earlier, bool earlier_writes, bool harmless);
  /// The lanes of an access mostly have the same race, so `report` only counts repeats, and this logs that count.
  void log_repeats(const Region& region);

  FindingLog& log_;
  HappensBefore order_;
  std::vector<std::unique_ptr<Shadow>> shadows_;  ///< by region id
  std::optional<RaceKey> last_race_;
  u64 repeats_ = 0;
  int barrier_line_ = 0;  ///< the line of the last barrier that this block passed
};

}  // namespace gridmark::sim
