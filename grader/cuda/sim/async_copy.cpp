#include "cuda/sim/async_copy.h"

namespace gridmark::sim {

void issue_copy(Warp& warp, const PendingCopy& copy) {
  Mask valid = 0;
  const Request request{copy.lanes, copy.width, copy.line, Reach::shared, AccessKind::plain, true};
  resolve_apart(warp, copy.targets, request, [&](Access& access) {
    write_lanes(access, copy.data.data());
    for (const unsigned lane : lanes_of(access.lanes)) access.region->mark(access.offsets[lane], copy.width, false);
    valid |= access.lanes;
  });
  // A GPU does not queue copies without end either.
  constexpr std::size_t kMostPending = 4096;
  if (warp.pending_copies.size() == kMostPending) {
    commit_copies(warp, kAllLanes);
    wait_for_copies(warp, kAllLanes, 0);
  }
  warp.pending_copies.push_back(copy);
  warp.pending_copies.back().lanes = valid;
  warp.pending_copies.back().groups = warp.open_group;
}

void commit_copies(Warp& warp, Mask lanes) {
  for (const unsigned lane : lanes_of(lanes)) ++warp.open_group[lane];
}

void wait_for_copies(Warp& warp, Mask lanes, u32 groups_left) {
  for (PendingCopy& copy : warp.pending_copies) {
    Mask due = 0;
    for (const unsigned lane : lanes_of(copy.lanes & lanes)) {
      if (warp.open_group[lane] - copy.groups[lane] > groups_left) due |= kLaneBit[lane];
    }
    store_lanes(warp, copy.targets, {due, copy.width, copy.line, Reach::shared, AccessKind::plain, true, false},
                copy.data.data());
    copy.lanes &= ~due;
  }
  std::erase_if(warp.pending_copies, [](const PendingCopy& copy) { return copy.lanes == 0; });
}

}  // namespace gridmark::sim
