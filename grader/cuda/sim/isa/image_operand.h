#pragma once

#include "cuda/sim/isa/families.h"
#include "cuda/sim/texture_sampler.h"

namespace gridmark::sim {

/// `[handle, {x, y, z}]` of a texture or surface instruction.
struct ImageOperand {
  ImageOperand(Decoder& d, std::size_t index) : axes(d.take_one_of({"1d", "2d", "3d"}) + 1), line(d.line) {
    const ptx::Operand& whole = d.operand(index);
    d.require(axes > 0 && whole.kind == ptx::Operand::Kind::address && whole.items.size() == 2);
    const ptx::Operand& position = whole.items[1];
    d.require(position.items.size() >= axes);
    handle = d.source(whole.items[0], ptx::Type::u64);
    for (unsigned axis = 0; axis < 3; ++axis) {
      coordinates[axis] =
          axis < axes ? d.source(position.items[axis], ptx::Type::b32) : d.builder.constant(0, Width::word);
    }
  }

  /// Calls `use(texture, lanes)` for each object that the lanes name, with null for one that does not exist.
  template <class Use>
  void for_each_object(const Warp& warp, Mask active, Use use) const {
    const u64* handles = warp.lanes<u64>(handle.slot);
    for (Mask left = active; left != 0;) {
      const Handle first = handles[first_lane(left)];
      Mask lanes = 0;
      u64 differs = 0;
      for (unsigned lane = 0; lane < kLanes; ++lane) differs |= handles[lane] ^ first;
      if (differs == 0) return use(find_texture(warp, first, left, line), left);
      for (const unsigned lane : lanes_of(left)) lanes |= handles[lane] == first ? kLaneBit[lane] : 0;
      use(find_texture(warp, first, lanes, line), lanes);
      left &= ~lanes;
    }
  }

  unsigned axes;
  int line;
  Value handle;
  std::array<Value, 3> coordinates;
};

}  // namespace gridmark::sim
