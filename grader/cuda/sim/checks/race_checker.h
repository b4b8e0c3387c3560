#pragma once

#include <optional>

#include "cuda/sim/checks/shadow.h"
#include "evidence/finding_log.h"

namespace gridmark::sim {

/// Finds accesses to one byte of shared or global memory that nothing orders, when one is a write and not both are
/// atomic. It judges by the order that the program guarantees, so it does not matter whether the race did harm here.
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
  /// One cell's share of an access.
  struct CellAccess {
    const Region& region;
    u32 offset;
    Stamp stamp;
  };

  /// What tells one race from another.
  struct RaceKey {
    int line = 0, earlier_line = 0;
    bool harmless = false;

    bool operator==(const RaceKey&) const = default;
  };

  Shadow& shadow_of(const Region& region);
  bool conflicts(Stamp earlier, Stamp now, Time window);
  void read(Cell& cell, const CellAccess& touch, const Epochs& epochs);
  /// `equal` says that the value is the one that the cell's last write left.
  void write(Cell& cell, const CellAccess& touch, bool equal, Time window);
  void check_reads(Shadow& shadow, const Access& access, Stamp first_thread, const Epochs& epochs);
  /// `Word` is as wide as the shadow's cells.
  template <class Word>
  void check_writes(Shadow& shadow, const Access& access, Stamp first_thread, Time window);
  void check(Shadow& shadow, const Access& access, Stamp first_thread, const Epochs& epochs);
  void report(const CellAccess& touch, bool writes, Stamp earlier, bool earlier_writes, bool harmless);
  /// An access's lanes mostly race alike, so repeats of the last clash are only counted until the access ends.
  void log_repeats(const Region& region);

  FindingLog& log_;
  HappensBefore order_;
  std::vector<std::unique_ptr<Shadow>> shadows_;  ///< by region id
  std::optional<RaceKey> last_race_;
  u64 repeats_ = 0;
  int barrier_line_ = 0;  ///< of the last one that this block passed
};

}  // namespace gridmark::sim
