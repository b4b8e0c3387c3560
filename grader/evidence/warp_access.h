#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gridmark {

/// One memory instruction of one warp, which stands for the accesses that its line makes to one array.
struct WarpAccess {
  struct Lane {
    std::uint32_t lane = 0;
    /// In bytes. A multiple of 32 starts a sector of global memory, and a multiple of 128 is in shared memory's bank 0.
    std::uint32_t offset = 0;
  };

  int line = 0;  ///< a LineTable's number
  std::string array;
  bool is_shared = false, writes = false;
  std::uint32_t width = 4;            ///< the bytes that each lane accesses on a GPU, which joins neighbouring accesses
  std::uint32_t phase_lanes = 32;     ///< how many consecutive lanes the banks serve together
  std::vector<Lane> lanes;            ///< the active ones, in order
  std::vector<std::string> elements;  ///< those of the first two active lanes, as in "tile[1][0]"
  bool is_atomic = false;             ///< it updates what it reads
};

}  // namespace gridmark
