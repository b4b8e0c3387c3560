#include "judge/timing/device_array_cache.h"

#include <fmt/format.h>

#include "judge/timing/fit_to_memory.h"

namespace gridmark::gpu {
namespace {

/// For modules, kernels' local memory and the pool's rounding.
constexpr std::uint64_t kReserveBytes = 256 << 20;

}  // namespace

std::uint64_t DeviceArrayCache::available_bytes() const {
  const std::uint64_t free = bench_.context.free_bytes();
  return free - std::min(free, kReserveBytes);
}

DeviceArrays& DeviceArrayCache::arrays_for(const Assignment& assignment, const std::optional<Build>& reference,
                                           const Case& c, std::uint64_t divisor) {
  const Lab& lab = assignment.lab;
  const std::tuple key{lab.id, reference ? reference->folder : fs::path(), c.values};
  if (const auto kept = kept_.find(key); kept != kept_.end()) return kept->second;

  const std::uint64_t wanted = footprint(lab, c.values);
  if (footprint_bytes_ > bench_.context.info().memory_bytes / 4 || wanted > available_bytes()) clear();
  const std::optional<Values> fitted = c.large ? fit_to_memory(lab, c.values, available_bytes() / divisor) : c.values;
  if (!fitted) {
    throw std::runtime_error(fmt::format("the GPU has only {} MB free, which is too little for the case {}",
                                         bench_.context.free_bytes() >> 20, c.name));
  }
  footprint_bytes_ += footprint(lab, *fitted);
  return kept_.try_emplace(key, bench_, Problem(lab, assignment.oracle, *fitted, {})).first->second;
}

void DeviceArrayCache::clear() {
  kept_.clear();
  footprint_bytes_ = 0;
  bench_.pool.trim();
}

}  // namespace gridmark::gpu
