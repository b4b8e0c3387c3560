// Counts what decides how long a run would take on a card: the instructions for each unit, the traffic at each level of
// memory, and each block's critical path. These are estimates; checks/line_counter.h has the exact counts.
#pragma once

#include <deque>
#include <span>

#include "cuda/sim/checks/access_costs.h"
#include "cuda/sim/profiling/launch_counts.h"
#include "cuda/sim/profiling/warp_timeline.h"

namespace gridmark::sim {

/// It serves one run. Unless a LaunchSampler says otherwise, every block stands for itself.
class Profiler : public Observer {
 public:
  Profiler() { set_interest({.shared_reads = SharedReads::counted, .instructions = true}); }

  void on_command(const Command& command) override;
  void on_launch(const Launch& launch) override;
  void on_block(const Launch& launch) override;
  void on_barrier(const Barrier& /*barrier*/) override { pass_barrier(); }
  void on_named_barrier(const NamedBarrier& /*barrier*/) override { pass_barrier(); }
  void on_access(const Access& access) override;
  void on_repeats(const Access& read, u64 count) override { count_shared(read, count); }
  void on_divergence(int line) override;
  void on_instructions(const Warp& warp, u32 begin, u32 end, Mask lanes) override;

  /// Whether the running launch should be counted. If none of its blocks runs, it is taken to be like the last one of
  /// its kernel and shape. `can_spare` says that it has new arguments, and that there is time for it.
  bool wants_sample(bool can_spare) const;
  /// The block that has just run belongs to this group of the sample.
  void end_block(std::size_t group);
  /// How many blocks each block of a group stands for.
  void end_sample(std::span<const double> weights);
  /// A block of the running launch did not end, so the launch has no counts.
  void abandon_sample();

  /// Ends the run. `describe` gives the resources of the kernel with that index.
  WorkloadProfile finish(const std::function<KernelInfo(std::size_t)>& describe);

 private:
  /// The launches of one kernel with one shape.
  struct Series {
    std::size_t kernel_index;
    KernelProfile kernel;
    std::vector<std::pair<LaunchCounts, u64>> samples;  ///< each with the number of launches that it stands for
    bool was_abandoned = false;
  };

  void pass_barrier();
  void count_shared(const Access& access, u64 times);
  void count_global(const Access& access);
  void end_launch();
  TimedStep& step_of(const Access& access);

  std::deque<Series> series_;
  std::map<std::array<u64, 8>, Series*> by_shape_;
  std::map<const Program*, TimedProgram> programs_;
  WorkloadProfile profile_;

  call::Launch shape_{};
  Series* running_ = nullptr;
  TimedProgram* program_ = nullptr;
  std::map<std::size_t, LaunchCounts> groups_;

  std::optional<u64> last_block_;
  bool is_in_block_ = false, follows_ = false;
  std::vector<LineWork> lines_;  ///< of the running block, by their places in the program
  u32 last_warp_ = 0;
  std::array<u32, kLanes> split_lines_{};  ///< for each warp, the place of the branch that last split it
  bool last_run_was_whole_ = false;
  BlockCache cache_;
  BlockTimeline timeline_;
  AccessCosts costs_;
};

}  // namespace gridmark::sim
