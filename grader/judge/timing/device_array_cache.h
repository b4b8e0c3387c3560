#pragma once

#include "judge/timing/device_arrays.h"

namespace gridmark::gpu {

/// Keeps stages for the next submission, in at most a quarter of the card's memory beyond the one in use.
class DeviceArrayCache {
 public:
  explicit DeviceArrayCache(BenchContext& bench) : bench_(bench) {}

  /// A new stage is shrunk to fit the free memory, divided by `caution`. Throws if too little is free.
  DeviceArrays& arrays_for(const Assignment& assignment, const std::optional<Build>& reference, const Case& c,
                           std::uint64_t caution);
  /// Returns all of their memory to the driver.
  void clear();

 private:
  std::uint64_t available_bytes() const;

  BenchContext& bench_;
  std::map<std::tuple<std::string, fs::path, Values>, DeviceArrays> array_cache_;
  std::uint64_t footprint_bytes_ = 0;
};

}  // namespace gridmark::gpu
