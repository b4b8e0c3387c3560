// A simulated device for programs of unknown size. It runs launches whole for as long as they fit in a budget. Of the
// first that does not, it runs a sample of the blocks, and then it stops the run. All that ran is the start of a run
// that could really happen, so what goes wrong in it is certain.
#pragma once

#include "cuda/sim/sim_device.h"

namespace gridmark::sim {

/// The moment before a block starts. Launches, and the turns of a launch's blocks, count from 0.
using RunPoint = std::pair<std::size_t, u64>;
constexpr RunPoint kEndOfRun{SIZE_MAX, 0};

/// Which blocks ran, of the launch that did not fit.
struct LaunchCut {
  std::size_t launch = 0;
  std::string kernel;
  u64 blocks = 0;
  u64 in_order = 0;          ///< the first this many were started
  std::vector<u64> sampled;  ///< and then these
  bool is_in_block = false;  ///< the last block that was started was too long to finish

  u64 blocks_run() const { return in_order + sampled.size(); }
};

struct WorkBound {
  u64 budget = 0;  ///< in warp instructions; it counts from `needed`
  /// Up to this point the run takes the same blocks as the one that made `cut`, and may do `limit` work.
  RunPoint needed{0, 0};
  u64 limit = 0;
  std::optional<LaunchCut> cut;
  std::size_t last_launch = SIZE_MAX;  ///< the run is stopped after this one
};

class BoundedDevice : public SimDevice {
 public:
  BoundedDevice(Image& image, const ResourceTable& resources, SimOptions options, WorkBound bound,
                PrintedOutput& output);

  /// Use this in place of `observe`.
  void watch(std::vector<Observer*> observers);
  /// The next block to start.
  RunPoint point() const { return {launch_, turn_}; }
  /// Set once the run has been stopped at a launch, with an `unsupported` finding.
  const std::optional<LaunchCut>& cut() const { return cut_; }

  Address allocate(u64 bytes, ArrayLabel label) override;
  /// There is no replay, so this gives the memory back.
  void free(Address allocation) override;

 private:
  /// Decides whether each block may start, and charges for accesses to global memory.
  class BlockGate : public Observer {
   public:
    explicit BlockGate(BoundedDevice& device) : device_(device) { set_interest({SharedReads::none}); }
    void on_access(const Access& access) override;
    void on_block(const Launch& launch) override { device_.before_block(launch); }
    void on_resume(const Launch& /*launch*/) override {}

   private:
    BoundedDevice& device_;
  };

  void launch(const call::Launch& launch, std::span<const std::byte> parameters) override;
  void before_block(const Launch& launch);
  bool would_pass_budget(u64 blocks) const;
  void run_sample(const call::Launch& launch);
  bool is_limit_of_work(const Stopped& stopped) const;

  WorkBound bound_;
  BlockGate gate_{*this};
  std::size_t launch_ = 0;
  u64 turn_ = 0, launch_start_ = 0;
  bool is_past_needed_ = false;
  std::optional<LaunchCut> cut_;
};

}  // namespace gridmark::sim
