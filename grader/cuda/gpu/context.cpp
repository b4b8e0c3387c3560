#include "cuda/gpu/context.h"

#include <fmt/format.h>

#include "support/errors.h"

namespace gridmark::gpu {
namespace {

constexpr int kOldestArchitecture = 75;

DeviceInfo describe(const Driver& driver, CUdevice device) {
  DeviceInfo info;
  driver.device_name(info.name.data(), static_cast<int>(info.name.size()) - 1, device);
  driver.device_attribute(&info.major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
  driver.device_attribute(&info.minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
  driver.device_attribute(&info.multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device);
  driver.device_attribute(&info.threads_per_multiprocessor, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, device);
  driver.device_attribute(&info.blocks_per_multiprocessor, CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR, device);
  driver.device_attribute(&info.shared_per_multiprocessor, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR,
                          device);
  driver.device_attribute(&info.shared_opt_in, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, device);
  driver.device_attribute(&info.l2_bytes, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, device);
  return info;
}

}  // namespace

Context::Context(const Driver& driver, CUdevice device)
    : driver(driver),
      info_(describe(driver, device)),
      card_{info_.name.data(), 10 * info_.major + info_.minor},
      retained_(retain(device)) {
  make_current();
  std::size_t free = 0, total = 0;
  driver.memory_info(&free, &total);
  info_.memory_bytes = total;
}

Owned<CUdevice> Context::retain(CUdevice device) {
  if (card_.architecture < kOldestArchitecture) {
    throw SetupError(fmt::format("the {} is sm_{}, and gridmark needs sm_{} or newer", card_.name, card_.architecture,
                                 kOldestArchitecture));
  }
  driver.retain_context(&context_, device);
  return {device, driver.release_context};
}

std::uint64_t Context::free_bytes() const {
  std::size_t free = 0, total = 0;
  driver.memory_info(&free, &total);
  return free;
}

}  // namespace gridmark::gpu
