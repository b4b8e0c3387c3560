#include "profile/estimate.h"

#include <algorithm>
#include <cmath>

namespace gridmark {
namespace {

using PartTimes = std::array<double, kTimedParts>;

/// The time that the card needs for a launch or a copy, even of nothing; and the rate of PCIe for pageable memory.
constexpr double kLaunchMs = 0.0016, kHostGbS = 10;
/// Every multiprocessor since Volta has four schedulers, 64 integer lanes and 16 for special functions.
constexpr double kSchedulers = 4, kIntegerLanes = 64, kSpecialLanes = 16, kWarpLanes = 32;
/// An H100's bytes in one cycle, for each multiprocessor's part of L2 and for L1.
constexpr double kFittedL2Bytes = 5120.0 / 132, kFittedL1Bytes = 128;
constexpr double kFittedGhz = 1.98;

double& part(PartTimes& times, Bound bound) { return times.at(static_cast<std::size_t>(bound)); }

double power_mean(double a, double b, double power) {
  const double larger = std::max(a, b);
  return larger == 0 ? 0 : larger * std::pow(1 + std::pow(std::min(a, b) / larger, power), 1 / power);
}

/// One launch on one card. Its times are in cycles.
struct LaunchModel {
  const KernelProfile& kernel;
  const CardModel& card;
  const ModelConstants& model;
  Occupancy occupancy = occupancy_of(kernel, card);
  double blocks_each = std::ceil(kernel.blocks() / card.multiprocessors);  ///< on the busiest multiprocessor
  double resident = std::min<double>(std::max(occupancy.blocks, 1), blocks_each);

  /// The parts whose times are sums over instructions.
  PartTimes throughput(const LineWork& work) const {
    const double share = blocks_each / kernel.blocks();
    const auto l1_passes = [&](const GlobalWork& traffic) {
      return std::max(traffic.passes, model.tag_cycles * traffic.cache_lines);
    };
    const double l2 = model.l2_load_line_cycles * work.loads.l2_lines +
                      model.l2_store_line_cycles * work.stores.l2_lines +
                      model.l2_store_sector_cycles * work.stores.l2_sectors +
                      model.l2_partial_sector_cycles * work.stores.partial_sectors;
    const double port =
        model.port_sector_cycles * (work.loads.l2_sectors + work.stores.l2_sectors + work.stores.l2_lines);
    const double issue = std::max({work.instructions / kSchedulers, work.integer * kWarpLanes / kIntegerLanes,
                                   work.fp32 * kWarpLanes / card.each.fp32_lanes});
    PartTimes cycles{};
    part(cycles, Bound::l2) = std::max(l2 * kFittedL2Bytes / card.l2_bytes, share * port);
    part(cycles, Bound::l1) =
        share * kFittedL1Bytes / card.each.l1_bytes *
        (l1_passes(work.loads) + l1_passes(work.stores) + work.shared_passes + work.shuffles + work.local_words);
    part(cycles, Bound::instructions) = share * model.issue_overhead * issue;
    // Where the double-precision unit is narrower than the special one, conversions wait for it too.
    const double doubles = work.fp64 + (card.each.fp64_lanes < kSpecialLanes ? work.widenings : 0);
    part(cycles, Bound::fp64) = share * doubles * kWarpLanes / card.each.fp64_lanes;
    part(cycles, Bound::special) = share * work.special * kWarpLanes / kSpecialLanes;
    part(cycles, Bound::tensor) = share * work.tensor_multiply_adds / card.each.tensor_multiply_adds;
    part(cycles, Bound::texture) = share * model.texture_cycles * work.texture_requests;
    part(cycles, Bound::atomics) = model.atomic_turn_cycles * work.atomic_turns;
    return cycles;
  }

  /// Arrays that fit in L2 come from DRAM only for the first launch.
  double dram_share() const { return kernel.array_bytes < card.l2_mb * 1e6 / 2 ? 1.0 / kernel.launches : 1; }

  double dram() const {
    const double bytes = kernel.read.bytes + kernel.written.bytes + model.read_stretch_bytes * kernel.read.stretches +
                         model.write_stretch_bytes * kernel.written.stretches;
    return dram_share() * bytes * card.ghz / (model.dram_efficiency * card.dram_gb_s);
  }

  /// Each wave of resident blocks takes as long as a block's critical path.
  double latency(const LineWork& work) const {
    // A warp waits for the slowest of its sectors, so it waits for DRAM more often than a single sector does.
    const double from_dram =
        std::min(1.0, 2 * dram_share() * kernel.read.bytes / std::max(32 * work.loads.l2_sectors, 1.0));
    // Waits for what lies outside the multiprocessor take the same time at any clock rate.
    const double clock_ratio = card.ghz / kFittedGhz;
    const auto cycles_of = [&](CriticalPath path) {
      return path.cycles +
             clock_ratio * path.misses * (model.l2_latency_cycles + from_dram * model.dram_latency_cycles);
    };
    const double waves = std::ceil(blocks_each / resident);
    return std::max(waves * (cycles_of(kernel.path) / kernel.blocks() + clock_ratio * model.block_latency_cycles),
                    cycles_of(kernel.longest_path));
  }
};

}  // namespace

KernelEstimate estimate_kernel(const KernelProfile& kernel, const CardModel& card, const ModelConstants& model) {
  const LaunchModel launch{kernel, card, model};
  const LineWork work = kernel.total();
  KernelEstimate estimate{.part_ms = launch.throughput(work), .occupancy = launch.occupancy};
  estimate[Bound::dram] = launch.dram();
  double busy = 0;
  for (const double cycles : estimate.part_ms) busy = power_mean(busy, cycles, model.overlap_power);
  estimate[Bound::latency] = launch.latency(work);
  estimate[Bound::block_starts] = launch.blocks_each * model.block_start_cycles;
  // A block that waits leaves the multiprocessor idle, unless it has other blocks to run.
  const double cycles =
      std::max(power_mean(busy, estimate[Bound::latency], 1 + model.overlap_per_block * launch.resident),
               estimate[Bound::block_starts]);

  const double ms_per_cycle = kernel.launches / (card.ghz * 1e6);
  for (double& time : estimate.part_ms) time *= ms_per_cycle;
  estimate[Bound::launches] = kernel.launches * kLaunchMs;
  estimate.ms = cycles * ms_per_cycle + estimate[Bound::launches];
  estimate.bound = static_cast<Bound>(std::ranges::max_element(estimate.part_ms) - estimate.part_ms.begin());
  if (2 * kernel.blocks() <= card.multiprocessors &&
      !is_one_of(estimate.bound, {Bound::launches, Bound::dram, Bound::atomics}))
    estimate.bound = Bound::few_blocks;
  return estimate;
}

Estimate estimate_time(const WorkloadProfile& profile, const CardModel& card, const ModelConstants& model) {
  const TransferProfile& transfers = profile.transfers;
  Estimate estimate{.bound = Bound::copies};
  estimate.transfers_ms =
      (2 * transfers.copied_bytes + transfers.filled_bytes) / (model.copy_efficiency * card.dram_gb_s * 1e6) +
      transfers.host_bytes / (kHostGbS * 1e6) + transfers.count * kLaunchMs;
  double longest = estimate.ms = estimate.transfers_ms;
  for (const KernelProfile& kernel : profile.kernels) {
    const KernelEstimate& each = estimate.kernels.emplace_back(estimate_kernel(kernel, card, model));
    estimate.ms += each.ms;
    if (each.ms > longest) estimate.bound = each.bound;
    longest = std::max(longest, each.ms);
  }
  return estimate;
}

std::map<int, double> line_shares(const KernelProfile& kernel, const CardModel& card) {
  const ModelConstants model;
  const LaunchModel launch{kernel, card, model};
  std::map<int, PartTimes> uses;
  PartTimes all_uses{};
  for (const auto& [line, work] : kernel.lines) {
    PartTimes& use = uses[line] = launch.throughput(work);
    part(use, Bound::dram) = work.loads.l2_sectors + work.stores.l2_sectors;
    // An instruction costs a few cycles of waiting, and a miss a hundred times that.
    part(use, Bound::latency) = work.instructions + 100 * std::min(work.loads.l2_lines, work.loads.requests);
    for (std::size_t i = 0; i < kTimedParts; ++i) all_uses[i] += use[i];
  }

  PartTimes weights = estimate_kernel(kernel, card).part_ms;
  double all_weights = 0;
  for (double& weight : weights) all_weights += weight = std::pow(weight, model.overlap_power);
  std::map<int, double> shares;
  for (std::size_t i = 0; i < kTimedParts; ++i) {
    if (all_uses[i] == 0) {
      shares[kernel.line] += weights[i] / all_weights;
      continue;
    }
    for (const auto& [line, use] : uses) shares[line] += weights[i] / all_weights * use[i] / all_uses[i];
  }
  return shares;
}

}  // namespace gridmark
