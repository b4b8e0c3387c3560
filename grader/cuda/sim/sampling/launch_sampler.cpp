#include "cuda/sim/sampling/launch_sampler.h"

#include <utility>

#include "cuda/sim/profiling/profiler.h"
#include "support/errors.h"

namespace gridmark::sim {
namespace {

/// What it costs to make a page, to take a page fault and to start a warp, in the time of one instruction.
constexpr u64 kPageCost = 8, kSystemPageCost = 100, kWarpCost = 8;
/// A run ends once it has done this many times the work of its longest block, beyond its budget.
constexpr u64 kMostLongBlocks = 4;
/// A profile has smaller limits, but is of no use unless every kernel is counted.
constexpr u64 kProfileWorkFactor = 5;
constexpr u64 kShortBlocksInALong = 16;
/// The most launches of a series whose counts are kept. Any other is sampled again if it is repeated.
constexpr std::size_t kMostKeptCounts = 256;

}  // namespace

u64 LaunchSampler::work() const {
  return machine_.executed + kPageCost * pager_.cost.pages + kSystemPageCost * pager_.cost.system_pages;
}

LaunchSampler::SeriesKey LaunchSampler::key_of(const call::Launch& shape, std::span<const std::byte> parameters) const {
  const Dim3 grid = shape.grid, block = shape.block;
  SeriesKey key{shape.kernel, grid.x, grid.y, grid.z, block.x, block.y, block.z, shape.shared_bytes, shape.cooperative};
  for (std::size_t at = 0; at + sizeof(Address) <= parameters.size(); at += sizeof(Address)) {
    const auto word = read_as<u64>(&parameters[at]);
    const PagedRegion* paged = pager_.find(word);
    if (paged != nullptr && word - paged->region.base <= paged->region.size) key.push_back(paged->region.base);
    if (const auto texture = machine_.textures.find(word); texture != machine_.textures.end())
      key.push_back(texture->second.region->base);
  }
  return key;
}

bool LaunchSampler::run_block(KernelRunner& runner, u64 block, bool last) {
  const u64 start = work();
  machine_.executed += kWarpCost * (runner.launch().block.volume() + kLanes - 1) / kLanes;
  const u64 limit = machine_.instruction_limit = machine_.executed + options_.longest_block;
  record_.blocks.push_back({launches_ - 1, block, 0});
  const u64 revision = options_.log->revision();
  const std::size_t with_findings = std::exchange(record_.blocks_with_findings, record_.blocks.size());
  std::optional<Finding> obstacle;
  try {
    runner.run_block(block, last);
  } catch (const DependsOnUnknown&) {
    obstacle = unsupported_finding("a block whose branches or addresses depend on what unsampled blocks wrote");
  } catch (const Stopped& stopped) {
    if (machine_.executed > limit) {
      obstacle = unsupported_finding("a block with this much work to its end", stopped.finding.line);
    } else if (stopped.finding.kind == FindingKind::unsupported) {
      obstacle = stopped.finding;
    } else {
      record_.has_hung = stopped.finding.kind == FindingKind::timeout;
      throw;
    }
  }
  machine_.instruction_limit = ~u64{0};
  record_.blocks.back().cost = work() - start;
  record_.blocks.back().is_abandoned = obstacle.has_value();
  if (options_.log->revision() == revision) record_.blocks_with_findings = with_findings;
  if (!record_.obstacle) record_.obstacle = obstacle;
  return !obstacle;
}

LaunchCover LaunchSampler::run_blocks(KernelRunner& runner, const std::vector<u64>& blocks) {
  const u64 volume = runner.launch().grid.volume();
  pager_.stored_known = false;
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    if (!run_block(runner, blocks[i], i + 1 == volume)) return LaunchCover::partial_blocks;
  }
  return blocks.size() == volume ? LaunchCover::all_blocks : LaunchCover::whole_blocks;
}

LaunchCover LaunchSampler::run_sample(KernelRunner& runner, Series& series, std::optional<Tally>& counts) {
  const u64 volume = runner.launch().grid.volume(), start = work();
  // Results stay known only if launches run the same blocks. Once none are, other blocks check and count more.
  BlockSample sample(runner.launch().grid, options_.seed + (pager_.stored_known || launches_ == 1 ? 0 : launches_));
  pager_.stored_known = false;
  std::array<Tally, kStrata + 1> groups;
  u64 allowed = budget_left_ / 2;
  bool is_unfinished = false;
  const auto takes_another = [&] {
    // Races between blocks show only if neighbours run, so those are worth more than the budget.
    const bool is_short = series.dearest_block <= options_.longest_block / kShortBlocksInALong;
    return sample.size() < (is_short ? BlockSample::kWithNeighbours : BlockSample::kFewest) ||
           work() - start + series.dearest_block <= allowed;
  };
  while (!is_unfinished && takes_another()) {
    const std::optional<SampledBlock> block = sample.next();
    if (!block) break;
    if (options_.counter != nullptr) std::swap(options_.counter->tally(), groups[block->group]);
    is_unfinished = !run_block(runner, block->index, sample.size() == volume);
    if (options_.counter != nullptr) std::swap(options_.counter->tally(), groups[block->group]);
    if (options_.profiler != nullptr) options_.profiler->end_block(block->group);
    series.dearest_block = std::max(series.dearest_block, record_.blocks.back().cost);
    if (sample.size() == BlockSample::kFewest && volume <= budget_left_ / series.dearest_block) {
      sample.take_all();
      allowed = budget_left_;
    }
  }
  budget_left_ -= std::min(budget_left_, work() - start);
  if (is_unfinished && options_.profiler != nullptr) options_.profiler->abandon_sample();
  if (is_unfinished) return LaunchCover::partial_blocks;

  const std::array weights = sample.weights();
  if (options_.profiler != nullptr) options_.profiler->end_sample(weights);
  counts.emplace().launch = &runner.launch();
  counts->is_partial = sample.size() < volume;
  for (std::size_t group = 0; group < groups.size(); ++group) counts->add(groups[group], weights[group]);
  return sample.size() == volume ? LaunchCover::all_blocks : LaunchCover::whole_blocks;
}

std::vector<u64> LaunchSampler::blocks_of_repeat(const Series& series, Dim3 grid) {
  // While results stay known, a few blocks are run on, so that the end result can be compared in some place.
  std::vector<u64> blocks;
  if (pager_.stored_known) blocks = BlockSample(grid, options_.seed).cluster();
  repeats_work_ += blocks.size() * series.dearest_block;
  if (repeats_work_ > options_.budget / 2) blocks.clear();
  return blocks;
}

LaunchCover LaunchSampler::run(KernelRunner& runner, const call::Launch& shape, std::span<const std::byte> parameters) {
  const u64 most_work = 2 * options_.budget + kMostLongBlocks * options_.longest_block;
  if (work() > (options_.profiler != nullptr ? kProfileWorkFactor : 1) * most_work)
    throw Unsupported("launches with this much work");
  runner.begin(shape, parameters);
  const u64 volume = shape.grid.volume();
  record_.blocks_launched += volume;
  const std::size_t number = launches_++;
  std::optional<std::vector<u64>> blocks = options_.choose ? options_.choose(number, shape) : std::nullopt;

  Series& series = series_[key_of(shape, parameters)];
  const auto [entry, is_distinct] =
      series.counts.try_emplace(std::string(reinterpret_cast<const char*>(parameters.data()), parameters.size()));
  std::optional<Tally>& counts = entry->second;
  const bool is_cheap = volume <= budget_left_ / std::max<u64>(series.dearest_block, 1);
  if (options_.profiler != nullptr) {
    const bool can_spare = is_distinct && work() < 2 * options_.budget;
    if (!options_.profiler->wants_sample(can_spare) && !(is_cheap && series.dearest_block > 0)) blocks.emplace();
  } else if (!blocks && !is_distinct && !is_cheap) {
    blocks = blocks_of_repeat(series, shape.grid);
  }

  const LaunchCover cover = blocks ? run_blocks(runner, *blocks) : run_sample(runner, series, counts);
  record_.is_counted = record_.is_counted && counts;
  if (options_.counter != nullptr && counts) options_.counter->tally() = *counts;
  if (series.counts.size() > kMostKeptCounts) series.counts.erase(entry);
  return cover;
}

}  // namespace gridmark::sim
