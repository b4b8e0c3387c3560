#pragma once

#include "cuda/sim/line_marks.h"
#include "debug/trace/debug_run.h"
#include "debug/trace/formatting.h"
#include "debug/trace/listing.h"
#include "debug/trace/local_variables.h"

namespace gridmark {

/// Records the source lines that one thread runs, with the accesses, barriers, faults and new values of variables on
/// each.
class ThreadTrace : public sim::Observer {
 public:
  /// `launch` counts from 1. With 0, the thread is traced in the first few launches that have such a thread.
  ThreadTrace(ValueReader values, Dim3 thread, Dim3 block, int launch);

  void on_line(const sim::Warp& warp, sim::Mask lanes, sim::LineMark mark);
  void on_launch(const sim::Launch& launch) override;
  void on_block(const sim::Launch& launch) override;
  void on_barrier(const sim::Barrier& barrier) override;
  void on_named_barrier(const sim::NamedBarrier& barrier) override;
  void on_warp_sync(const sim::Warp& warp, sim::Mask lanes) override;
  void on_fence(const sim::Fence& fence) override;
  void on_access(const sim::Access& access) override;
  void on_fault(const sim::MemoryFault& fault) override;
  void on_fault(const sim::WarpFault& fault) override;

  /// Throws SetupError if kernels ran, but the launch or the thread does not exist.
  std::string text(const Observed& observed, const Source& source) const;

 private:
  struct TracedLaunch {
    std::string heading;
    std::size_t launch;  ///< this and `block` are as in sim::BlockRun
    std::uint64_t block;
    std::vector<Step> steps;
    bool cut_short = false;
  };

  bool is_traced(const sim::Warp& warp, sim::Mask lanes) const;
  void note(std::string event, bool faulty = false);

  ValueReader values_;
  Dim3 thread_, block_;
  int wanted_launch_;

  int launches_ = 0, launches_left_out_ = 0;
  std::string first_heading_;  ///< the heading of the first launch that `wanted_launch_` selects
  bool in_launch_ = false, in_block_ = false;
  std::uint32_t warp_index_ = 0, lane_ = 0;
  const sim::Warp* warp_ = nullptr;
  LocalVariables variables_;
  std::vector<TracedLaunch> traced_;
};

}  // namespace gridmark
