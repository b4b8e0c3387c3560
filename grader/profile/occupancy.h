#pragma once

#include "evidence/workload_profile.h"
#include "profile/cards.h"
#include "support/enum_names.h"

namespace gridmark {

/// What stops a multiprocessor from holding one more block.
enum class OccupancyLimit : std::uint8_t { threads, blocks, registers, shared_memory };

constexpr auto enum_names(OccupancyLimit /*tag*/) {
  return std::to_array<std::string_view>({"threads", "blocks", "registers", "shared-memory"});
}

struct Occupancy {
  int blocks = 0;  ///< that fit on one multiprocessor; 0 if the card cannot launch the kernel
  OccupancyLimit limit = OccupancyLimit::threads;
  double share = 0;  ///< of the multiprocessor's warps that those blocks have
};

Occupancy occupancy_of(const KernelProfile& kernel, const CardModel& card);

}  // namespace gridmark
