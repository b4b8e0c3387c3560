#include "allocation_cache.h"

namespace {

// The wrapped calls have no parameter that could carry it.
AllocationCache* active_cache = nullptr;

constexpr size_t pitch_alignment_bytes = 512;

}  // namespace

AllocationCache::AllocationCache() { active_cache = this; }

AllocationCache::~AllocationCache() { active_cache = nullptr; }

void* AllocationCache::take(size_t bytes) {
  for (Block& block : blocks_) {
    if (!block.taken && block.bytes == bytes) {
      block.taken = true;
      return block.memory.get();
    }
  }
  blocks_.push_back({allocate(bytes), bytes, true});
  return blocks_.back().memory.get();
}

void AllocationCache::put_back(void* memory) {
  for (Block& block : blocks_) {
    if (block.memory.get() == memory) block.taken = false;
  }
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap dictates these names.
extern "C" cudaError_t __wrap_cudaMalloc(void** memory, size_t bytes) {
  if (!active_cache) return cudaMalloc(memory, bytes);
  *memory = active_cache->take(bytes);
  return cudaSuccess;
}

extern "C" cudaError_t __wrap_cudaMallocPitch(void** memory, size_t* pitch_bytes, size_t row_bytes, size_t rows) {
  if (!active_cache) return cudaMallocPitch(memory, pitch_bytes, row_bytes, rows);
  *pitch_bytes = (row_bytes + pitch_alignment_bytes - 1) / pitch_alignment_bytes * pitch_alignment_bytes;
  *memory = active_cache->take(*pitch_bytes * rows);
  return cudaSuccess;
}

extern "C" cudaError_t __wrap_cudaFree(void* memory) {
  if (!active_cache) return cudaFree(memory);
  active_cache->put_back(memory);
  return cudaSuccess;
}
// NOLINTEND(bugprone-reserved-identifier)
