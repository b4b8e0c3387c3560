#include "profile/occupancy.h"

#include "cuda/protocol/occupancy.h"

namespace gridmark {

Occupancy occupancy_of(const KernelProfile& kernel, const CardModel& card) {
  // From Ampere on, the driver keeps this much of each block's shared memory. It comes in units of 128 bytes.
  const std::uint32_t reserved = card.each.shared_kb >= 100 ? 1024 : 0;
  const std::uint32_t shared = std::max((kernel.shared_bytes + reserved + 127) / 128 * 128, 1U);
  const std::uint32_t warps = kernel.warps(), most_warps = card.each.threads / 32;
  const std::array<std::uint32_t, 4> fitting{most_warps / warps, static_cast<std::uint32_t>(card.each.blocks),
                                             resident_warps(kernel.registers) / warps,
                                             card.each.shared_kb * 1024 / shared};
  const auto* fewest = std::ranges::min_element(fitting);
  return {static_cast<int>(*fewest), static_cast<OccupancyLimit>(fewest - fitting.begin()),
          1.0 * *fewest * warps / most_warps};
}

}  // namespace gridmark
