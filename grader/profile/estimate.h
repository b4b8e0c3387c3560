// Estimates a time. Each part of the card would need some time for a launch if nothing else held it up. The parts work
// side by side, but not perfectly, so the launch takes somewhat longer than the slowest of them.
#pragma once

#include "profile/model_constants.h"
#include "profile/occupancy.h"

namespace gridmark {

enum class Bound : std::uint8_t {
  dram,
  l2,
  l1,  ///< with shared memory, which is the same hardware
  instructions,
  fp64,
  special,
  tensor,
  texture,
  atomics,
  latency,
  block_starts,
  launches,
  few_blocks,  ///< this and the next are no parts of the card, and have no time of their own
  copies,
};
constexpr std::size_t kTimedParts = 12;

constexpr auto enum_names(Bound /*tag*/) {
  return std::to_array<std::string_view>({"dram", "l2", "l1", "instructions", "fp64", "special", "tensor", "texture",
                                          "atomics", "latency", "block-starts", "launches", "few-blocks", "copies"});
}

/// For all the launches of a KernelProfile.
struct KernelEstimate {
  double ms = 0;
  Bound bound = Bound::launches;
  std::array<double, kTimedParts> part_ms{};  ///< by Bound
  Occupancy occupancy;

  double& operator[](Bound part) { return part_ms.at(static_cast<std::size_t>(part)); }
  double operator[](Bound part) const { return part_ms.at(static_cast<std::size_t>(part)); }
};

struct Estimate {
  double ms = 0, transfers_ms = 0;
  Bound bound = Bound::launches;  ///< of the kernel that takes longest
  std::vector<KernelEstimate> kernels;
};

KernelEstimate estimate_kernel(const KernelProfile& kernel, const CardModel& card, const ModelConstants& model = {});
Estimate estimate_time(const WorkloadProfile& profile, const CardModel& card, const ModelConstants& model = {});

/// The share of the kernel's time that each line has: its share of each part's work, weighted towards the busiest
/// parts.
std::map<int, double> line_shares(const KernelProfile& kernel, const CardModel& card);

}  // namespace gridmark
