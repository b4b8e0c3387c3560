#pragma once

#include "cuda/sim/access.h"

namespace gridmark::sim {

/// Starts a copy of `data` into shared memory. Until it is waited for, its target holds no value, so a read that comes
/// too early is found every time. It counts as a write both now and then.
void issue_copy(Warp& warp, const PendingCopy& copy);

/// Completes the copies of `lanes`, except their newest `groups_left` committed groups and the uncommitted ones.
void wait_for_copies(Warp& warp, Mask lanes, u32 groups_left);

void commit_copies(Warp& warp, Mask lanes);

}  // namespace gridmark::sim
