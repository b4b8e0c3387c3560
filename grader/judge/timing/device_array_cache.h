#pragma once

#include <optional>

#include "judge/timing/device_arrays.h"
#include "lab/lab.h"

namespace gridmark::gpu {

/// The device memory to set aside for a large case: its arrays, a copy of the results, and as much as the arrays again
/// for each of the submission and the reference to allocate.
std::uint64_t footprint(const Function& function, const Values& values);

/// Returns `values` if their footprint fits. If not, the long extents are scaled down together, to odd numbers. Short
/// extents stay, since a thin case exists to test them. Nothing if the size that fits is too small to replace the case.
std::optional<Values> fit_to_memory(const Function& function, const Values& values, std::uint64_t available_bytes);

/// Keeps each case's arrays for the next submission. Those not in use take at most a quarter of the card's memory.
class DeviceArrayCache {
 public:
  explicit DeviceArrayCache(BenchContext& bench) : bench_(bench) {}

  /// New arrays are made to fit the free memory divided by `divisor`. Throws if too little is free.
  DeviceArrays& arrays_for(const Assignment& assignment, const std::optional<Build>& reference, const Case& c,
                           std::uint64_t divisor);
  /// Returns all of their memory to the driver.
  void clear();

 private:
  std::uint64_t available_bytes() const;

  BenchContext& bench_;
  std::map<std::tuple<std::string, fs::path, std::size_t, Values, std::string, std::uint64_t>, DeviceArrays> kept_;
  std::uint64_t footprint_bytes_ = 0;
};

}  // namespace gridmark::gpu
