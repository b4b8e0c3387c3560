// Keeps a solution's own allocations out of its time, as the grader does.
//
// Solutions are linked with --wrap for cudaMalloc, cudaMallocPitch and cudaFree, which sends those calls here. While an
// AllocationCache exists, freed memory is kept and handed out again, so only a warm-up run pays for it. Otherwise the
// calls go straight to CUDA.

#pragma once

#include <vector>

#include "device.h"

class AllocationCache {
 public:
  AllocationCache();
  ~AllocationCache();
  AllocationCache(const AllocationCache&) = delete;
  AllocationCache& operator=(const AllocationCache&) = delete;

  void* take(size_t bytes);
  void put_back(void* memory);

 private:
  struct Block {
    DeviceMemory memory;
    size_t bytes;
    bool taken;
  };
  std::vector<Block> blocks_;
};
