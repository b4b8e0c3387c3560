#include "judge/timing/device_array_cache.h"

#include <fmt/format.h>

#include <algorithm>

#include "lab/case_values.h"

namespace gridmark::gpu {
namespace {

constexpr double kShortExtent = 129;
constexpr double kStep = 0.97;
constexpr std::uint64_t kLargestReduction = 16;

/// For modules, kernels' local memory and the pool's rounding.
constexpr std::uint64_t kReserveBytes = 256 << 20;

}  // namespace

std::uint64_t footprint(const Function& function, const Values& values) {
  std::uint64_t bytes = 0;
  for (const Argument& argument : function.arguments)
    bytes += (argument.is_result() ? 4 : 3) * element_count(argument, values) * bytes_of(argument.type);
  return bytes;
}

std::optional<Values> fit_to_memory(const Function& function, const Values& values, std::uint64_t available_bytes) {
  if (available_bytes < footprint(function, values) / kLargestReduction) return std::nullopt;
  Values fitted = values;
  for (double scale = kStep; footprint(function, fitted) > available_bytes; scale *= kStep) {
    if (std::ranges::all_of(function.size, [&](std::size_t axis) { return fitted[axis] <= kShortExtent; }))
      return std::nullopt;
    for (const std::size_t axis : function.size) {
      if (values[axis] <= kShortExtent) continue;
      fitted[axis] = std::max(kShortExtent, static_cast<double>(static_cast<std::int64_t>(values[axis] * scale) | 1));
    }
  }
  return fitted;
}

std::uint64_t DeviceArrayCache::available_bytes() const {
  const std::uint64_t free = bench_.context.free_bytes();
  return free - std::min(free, kReserveBytes);
}

DeviceArrays& DeviceArrayCache::arrays_for(const Assignment& assignment, const std::optional<Build>& reference,
                                           const Case& c, std::uint64_t divisor) {
  const Lab& lab = assignment.lab;
  const Function& function = function_of(lab, c);
  const std::uint64_t seed = case_seed(assignment.rubric.seed, c.name, 0);
  const std::tuple key{lab.id, reference ? reference->folder : fs::path(), c.function, c.values, c.start, seed};
  if (const auto kept = kept_.find(key); kept != kept_.end()) return kept->second;

  const std::uint64_t wanted = footprint(function, c.values);
  if (footprint_bytes_ > bench_.context.info().memory_bytes / 4 || wanted > available_bytes()) clear();
  const std::optional<Values> fitted =
      c.large ? fit_to_memory(function, c.values, available_bytes() / divisor) : c.values;
  if (!fitted || mistake_in(function, *fitted, c.start)) {
    throw std::runtime_error(fmt::format("the GPU has only {} MB free, which is too little for the case {}",
                                         bench_.context.free_bytes() >> 20, c.name));
  }
  footprint_bytes_ += footprint(function, *fitted);
  return kept_.try_emplace(key, bench_, Problem(lab, assignment.oracle, c, *fitted), seed).first->second;
}

void DeviceArrayCache::clear() {
  kept_.clear();
  footprint_bytes_ = 0;
  bench_.pool.trim();
}

}  // namespace gridmark::gpu
