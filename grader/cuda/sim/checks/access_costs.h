#pragma once

#include <vector>

#include "cuda/sim/observer.h"

namespace gridmark::sim {

constexpr u32 kSectorBytes = 32;
constexpr u32 kBankBytes = 4;

/// What the memory system does for one access. The first two are of global memory, the others of shared.
struct AccessCost {
  u8 sectors = 0, distinct_addresses = 0;
  u8 wavefronts = 0, conflicts = 0;
};

/// Works out costs, and remembers them by the shape of the access: a kernel makes few shapes, each of them often.
class AccessCosts {
 public:
  AccessCost of(const Access& access);

 private:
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
