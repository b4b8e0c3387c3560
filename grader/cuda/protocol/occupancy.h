#pragma once

#include <algorithm>

#include "cuda/protocol/calls.h"

namespace gridmark {

/// How many warps fit in a multiprocessor's registers. Each warp takes its registers from one quarter of them, and a
/// thread's count is rounded up to a multiple of 8.
constexpr std::uint32_t resident_warps(std::uint32_t registers) {
  const std::uint32_t per_warp = (std::max(registers, 1U) + 7) / 8 * 8 * 32;
  return kRegistersPerBlock / 4 / per_warp * 4;
}

/// How many blocks of a kernel fit on one multiprocessor at once.
constexpr int resident_blocks(const DeviceInfo& device, const KernelInfo& kernel, std::uint64_t threads,
                              std::uint64_t dynamic_shared) {
  if (threads == 0 || threads > kernel.max_threads || dynamic_shared > kernel.max_dynamic_shared_bytes) return 0;
  const std::uint64_t reserved = device.shared_per_multiprocessor - device.shared_opt_in;
  const std::uint64_t shared =
      std::max<std::uint64_t>((kernel.static_shared_bytes + dynamic_shared + reserved + 127) / 128 * 128, 1);
  const std::uint64_t warps =
      std::min<std::uint64_t>(resident_warps(kernel.registers), device.threads_per_multiprocessor / 32);
  return static_cast<int>(
      std::min<std::uint64_t>({warps / ((threads + 31) / 32), device.shared_per_multiprocessor / shared,
                               static_cast<std::uint64_t>(device.blocks_per_multiprocessor)}));
}

}  // namespace gridmark
