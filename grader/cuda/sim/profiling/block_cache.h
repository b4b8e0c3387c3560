// Follows the cache lines that one block touches: which of its loads L1 would serve, and what it brings from L2 in all.
#pragma once

#include <map>
#include <vector>

#include "cuda/sim/observer.h"
#include "evidence/workload_profile.h"

namespace gridmark::sim {

/// What one block touched of one array, in one direction.
struct Touched {
  double sectors = 0, lines = 0;
  double stretches = 0;  ///< lines that go on from no line of this block, or of the block before it in the grid
};

struct ArrayUse {
  double bytes = 0;
  std::array<Touched, 2> touched;  ///< read, then written
};
using ArrayUses = std::map<Address, ArrayUse>;

class BlockCache {
 public:
  /// `follows` says that the block before this one in the grid is the one that ran last.
  void begin_block(u32 threads, bool follows);
  void pass_barrier() { ++phase_; }
  /// The cost of one request to global memory.
  GlobalWork request(const Access& access);
  /// Call it once, at the block's end.
  ArrayUses footprint();

 private:
  struct Line {
    Address number = 0;
    std::array<u32, 2> block{}, earlier_block{};  ///< the last two that read it, and that wrote it
    std::array<u8, 2> touched{};                  ///< a bit for each sector
    u8 cached = 0;
    u8 warp = 0;  ///< this and the next two are of its last load
    u32 phase = 0, misses = 0;
  };
  Line& slot_of(Address number);
  /// Notes these sectors of a line, and returns those that go to L2.
  u8 touch(const Access& access, Address number, u8 sectors);

  std::vector<Line> lines_;  ///< a line that shares its slot with a later one is forgotten
  std::array<std::vector<std::pair<Address, ArrayUse*>>, 2> fresh_lines_;
  ArrayUses arrays_;
  ArrayUse* array_ = nullptr;  ///< of the request in hand
  u32 block_ = 0, phase_ = 0, misses_ = 0, capacity_ = 0;
  bool follows_ = false;
};

}  // namespace gridmark::sim
