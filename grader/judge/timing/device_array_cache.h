#pragma once

#include "judge/timing/device_arrays.h"

namespace gridmark::gpu {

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
  std::map<std::tuple<std::string, fs::path, Values>, DeviceArrays> kept_;
  std::uint64_t footprint_bytes_ = 0;
};

}  // namespace gridmark::gpu
