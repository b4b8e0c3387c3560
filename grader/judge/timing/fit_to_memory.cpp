#include "judge/timing/fit_to_memory.h"

#include <algorithm>

namespace gridmark::gpu {
namespace {

constexpr double kShortExtent = 129;
constexpr double kStep = 0.97;
constexpr std::uint64_t kLargestReduction = 16;

}  // namespace

std::uint64_t footprint(const Lab& lab, const Values& values) {
  std::uint64_t bytes = 0;
  for (const Argument& argument : lab.arguments)
    bytes += (argument.is_result() ? 4 : 3) * element_count(argument, values) * bytes_of(argument.type);
  return bytes;
}

std::optional<Values> fit_to_memory(const Lab& lab, const Values& values, std::uint64_t available_bytes) {
  if (available_bytes < footprint(lab, values) / kLargestReduction) return std::nullopt;
  Values fitted = values;
  for (double scale = kStep; footprint(lab, fitted) > available_bytes; scale *= kStep) {
    if (std::ranges::all_of(lab.size, [&](std::size_t axis) { return fitted[axis] <= kShortExtent; }))
      return std::nullopt;
    for (const std::size_t axis : lab.size) {
      if (values[axis] <= kShortExtent) continue;
      fitted[axis] = std::max(kShortExtent, static_cast<double>(static_cast<std::int64_t>(values[axis] * scale) | 1));
    }
  }
  return fitted;
}

}  // namespace gridmark::gpu
