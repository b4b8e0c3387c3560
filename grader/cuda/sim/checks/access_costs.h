#pragma once

#include <vector>

#include "cuda/sim/observer.h"
#include "evidence/counters.h"

namespace gridmark::sim {

/// The cost of one access. The first two fields are for global memory, and the others for shared memory.
struct AccessCost {
  u8 sectors = 0, distinct_addresses = 0;
  u8 wavefronts = 0, conflicts = 0;
};

/// In how many parts, each of consecutive lanes, the banks serve an access to shared memory.
u32 bank_phases(const Access& access);

/// Computes costs and caches them by the shape of the access, since a kernel repeats a few shapes many times.
class AccessCosts {
 public:
  /// Adds the access to the counters of its kind.
  void count(const Access& access, Counters& counters);
  void count_shared(const Access& access, SharedTraffic& traffic, u64 times = 1);

 private:
  AccessCost of(const Access& access);
  void count_global(const Access& access, Traffic& traffic);
  void count_joined(const Access& access, SharedTraffic& traffic, u64 times);

  struct Shape {
    Lanes<u32> offsets{};
    Mask lanes = 0;
    u32 manner = 0;  ///< width, space and direction

    bool operator==(const Shape&) const = default;
  };
  static constexpr unsigned kIndexBits = 8;

  std::vector<std::pair<Shape, AccessCost>> known_;
};

}  // namespace gridmark::sim
