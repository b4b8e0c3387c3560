#pragma once

#include "cuda/sim/access.h"

namespace gridmark::sim {

/// Gives the new value of one lane's location from its old one.
using AtomicUpdate = std::function<u64(unsigned lane, u64 old, const Region& region)>;

/// Reads and rewrites each lane's location in turn, lowest lane first. Returns the old values.
Lanes<u64> update_atomically(Warp& warp, const Lanes<Address>& addresses, const Request& request,
                             const AtomicUpdate& update);

}  // namespace gridmark::sim
