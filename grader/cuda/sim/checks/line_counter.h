#pragma once

#include "cuda/sim/checks/access_costs.h"
#include "cuda/sim/checks/work_log.h"

namespace gridmark::sim {

/// Counts what a profiler would, by instruction and by line of the user's file.
class LineCounter : public Observer {
 public:
  LineCounter() { set_interest({SharedReads::counted}); }

  void on_stream(Handle stream, bool non_blocking) override { log_.streams.add_stream(stream, non_blocking); }
  void on_command(const Command& command) override;
  void on_mirror_copy(const call::Copy& copy) override;
  void on_launch(const Launch& launch) override;
  void on_barrier(const Barrier& barrier) override { ++tally_.at(0, barrier.line).counters.barriers; }
  void on_named_barrier(const NamedBarrier& barrier) override { ++tally_.at(0, barrier.line).counters.barriers; }
  void on_access(const Access& access) override;
  void on_repeats(const Access& read, u64 count) override;
  void on_shuffle(Mask lanes, int line) override;
  void on_divergence(int line) override { ++tally_.at(0, line).counters.divergent_branches; }
  void on_condition(u32 step, Mask holds, Mask lanes) override;
  void on_counted_step(u32 step, Mask lanes, int line) override {
    tally_.at(step, line).threads += std::popcount(lanes);
  }

  /// The counts of the running launch. One that runs a sample of its blocks puts its estimate here.
  Tally& tally() { return tally_; }
  /// Ends the running launch. The log refers to the device, so read it while that exists.
  const WorkLog& log();
  const LineCounters& lines() { return log().lines; }

 private:
  const Launch* launch_ = nullptr;
  std::vector<Outcomes>* conditions_ = nullptr;
  Tally tally_;
  WorkLog log_;
  AccessCosts costs_;
};

}  // namespace gridmark::sim
