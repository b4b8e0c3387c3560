// Decides how many blocks of each launch to run, runs them, and estimates the whole launch's counts from them. Budgets
// are in warp instructions and not in time, so every machine takes the same sample.
#pragma once

#include <map>

#include "cuda/sim/checks/line_counter.h"
#include "cuda/sim/kernel_runner.h"
#include "cuda/sim/sampling/block_sample.h"
#include "cuda/sim/sampling/pager.h"
#include "evidence/finding_log.h"

namespace gridmark::sim {

class Profiler;

/// Gives the blocks to run of a launch, which is numbered from 0, or nothing to leave the choice to the sampler.
using BlockChoice = std::function<std::optional<std::vector<u64>>(std::size_t launch, const call::Launch& shape)>;

struct SampleOptions {
  u64 seed = 0;
  u64 budget = 0;         ///< each new launch gets half of what is left of this, or all if that runs every block
  u64 longest_block = 0;  ///< a block is left unfinished after this much
  LineCounter* counter = nullptr;  ///< one of the observers, whose counts are to be scaled up to whole launches
  BlockChoice choose;
  const FindingLog* log = nullptr;  ///< that of the checkers
  /// The run goes on when the host downloads unknown bytes. It gets poison, so no finding after that is certain.
  bool only_counts = false;
  Profiler* profiler = nullptr;  ///< one of the observers, which is told what each block stands for
  /// A grid that is sized by the card should be as large here as on a real one. This is an A100's number.
  int multiprocessors = 108;
};

/// A block that was run.
struct BlockRun {
  std::size_t launch;
  u64 block;
  u64 cost;
  bool is_abandoned = false;  ///< it was left unfinished, at an obstacle
};

struct SampleRecord {
  std::vector<BlockRun> blocks;
  std::size_t blocks_with_findings = 0;  ///< the blocks after this many added nothing new to the log
  u64 blocks_launched = 0;
  bool is_counted = true;           ///< every launch has an estimate of its counts
  bool has_hung = false;            ///< a block was proved to make no progress
  std::optional<Finding> obstacle;  ///< an `unsupported` finding that says why the first unfinished block was left
};

enum class LaunchCover : u8 {
  all_blocks,
  whole_blocks,  ///< some blocks were skipped, and the others ran to their end
  partial_blocks,
};

class LaunchSampler {
 public:
  LaunchSampler(SampleOptions options, Machine& machine, Pager& pager)
      : options_(std::move(options)), machine_(machine), pager_(pager), budget_left_(options_.budget) {}

  /// Throws Unsupported if the launches so far have been too much work even to sample.
  LaunchCover run(KernelRunner& runner, const call::Launch& shape, std::span<const std::byte> parameters);
  const SampleRecord& record() const { return record_; }
  const SampleOptions& options() const { return options_; }

 private:
  /// What is known of the launches that have one kernel, one shape and the same arrays.
  struct Series {
    u64 dearest_block = 0;
    /// By the bytes of a launch's parameters: its estimated counts, if its sample ran to the end.
    std::map<std::string, std::optional<Tally>> counts;
  };
  using SeriesKey = std::vector<u64>;

  SeriesKey key_of(const call::Launch& shape, std::span<const std::byte> parameters) const;
  u64 work() const;
  /// False if the block was left unfinished.
  bool run_block(KernelRunner& runner, u64 block, bool last);
  LaunchCover run_blocks(KernelRunner& runner, const std::vector<u64>& blocks);
  LaunchCover run_sample(KernelRunner& runner, Series& series, std::optional<Tally>& counts);
  std::vector<u64> blocks_of_repeat(const Series& series, Dim3 grid);

  SampleOptions options_;
  Machine& machine_;
  Pager& pager_;
  u64 budget_left_;
  u64 repeats_work_ = 0;
  std::size_t launches_ = 0;
  std::map<SeriesKey, Series> series_;
  SampleRecord record_;
};

}  // namespace gridmark::sim
