// Counts of simple kernels, made up so that the tests of the model need no compiler.
#pragma once

#include "profile/estimate.h"

namespace gridmark::testing {

constexpr int kKernelLine = 1, kCopyLine = 3;

/// One coalesced load and one store of a float for each thread, for this many floats.
inline KernelProfile copy_kernel(std::uint32_t elements = 1U << 26, std::uint32_t threads = 256) {
  KernelProfile kernel{.name = "copy",
                       .line = kKernelLine,
                       .grid = {elements / threads, 1, 1},
                       .block = {threads, 1, 1},
                       .registers = 16,
                       .launches = 1};
  const double warps = kernel.blocks() * kernel.warps(), sectors = elements / 8.0;
  const GlobalWork traffic{warps, sectors, warps, sectors, warps, sectors, warps};
  kernel.lines[kCopyLine] = {.loads = traffic, .stores = traffic, .instructions = 10 * warps};
  kernel.path = {50 * kernel.blocks(), kernel.blocks()};
  kernel.read = kernel.written = {4.0 * elements};
  kernel.array_bytes = 8.0 * elements;
  return kernel;
}

/// The same, but each lane of a store has a cache line to itself.
inline KernelProfile strided_kernel() {
  KernelProfile kernel = copy_kernel();
  LineWork& work = kernel.lines[kCopyLine];
  GlobalWork& stores = work.stores;
  stores.sectors = stores.cache_lines = stores.l2_sectors = stores.l2_lines = stores.partial_sectors =
      32 * stores.requests;
  work.scattered_stores = stores;
  return kernel;
}

/// The same work, in a loop in each of this many blocks.
inline KernelProfile in_blocks(KernelProfile kernel, std::uint32_t blocks) {
  kernel.grid = {blocks, 1, 1};
  return kernel;
}

}  // namespace gridmark::testing
