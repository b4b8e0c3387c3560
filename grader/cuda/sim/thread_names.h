#pragma once

#include <fmt/format.h>

#include "cuda/sim/warp.h"

namespace gridmark::sim {

/// "3", "(3, 1)" or "(3, 1, 0)", as many axes as `shape` uses.
inline std::string describe_position(Dim3 position, Dim3 shape) {
  if (shape.z > 1) return fmt::format("({}, {}, {})", position.x, position.y, position.z);
  return shape.y > 1 ? fmt::format("({}, {})", position.x, position.y) : std::to_string(position.x);
}

inline std::string describe_thread(u32 thread, Dim3 block, Dim3 block_index, Dim3 grid) {
  return fmt::format("thread {} of block {}", describe_position(coordinates(thread, block), block),
                     describe_position(block_index, grid));
}

inline std::string describe_thread(const Warp& warp, unsigned lane) {
  return describe_thread(warp.thread(lane), warp.launch->block, warp.launch->block_index, warp.launch->grid);
}

}  // namespace gridmark::sim
