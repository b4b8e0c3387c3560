#pragma once

#include <map>

#include "cuda/gpu/context.h"

namespace gridmark::gpu {

class MemoryPool;

/// Device memory, aligned to kAllocationAlignment. It is wiped when it returns to its pool, so no other program can
/// read it.
class Block {
 public:
  Block(MemoryPool& pool, Owned<CUdeviceptr> memory, std::uint64_t bytes)
      : pool_(&pool), memory_(std::move(memory)), bytes_(bytes) {}
  Block(Block&& other) noexcept
      : pool_(std::exchange(other.pool_, nullptr)), memory_(std::move(other.memory_)), bytes_(other.bytes_) {}
  Block& operator=(Block&&) = delete;
  ~Block();

  Address address() const { return (memory_.get() + kAllocationAlignment - 1) & ~(kAllocationAlignment - 1); }
  /// At least what was asked for.
  std::uint64_t bytes() const { return bytes_; }

 private:
  MemoryPool* pool_;
  Owned<CUdeviceptr> memory_;
  std::uint64_t bytes_;
};

/// Keeps freed allocations for reuse, because the driver takes longer to allocate than most kernels take to run.
class MemoryPool {
 public:
  explicit MemoryPool(const Context& context);

  /// The memory comes poisoned.
  Block take(std::uint64_t bytes);
  /// The block is poisoned when this returns. This neither waits for a program's streams nor orders them.
  void poison(const Block& block) const;

  std::uint64_t idle_bytes() const { return idle_bytes_; }
  /// Returns idle memory to the driver.
  void trim();

 private:
  friend class Block;
  void put_back(Address start, Owned<CUdeviceptr> memory, std::uint64_t bytes);
  Owned<CUdeviceptr> allocate(std::uint64_t bytes);

  const Driver& driver_;
  Owned<CUstream> stream_;
  std::multimap<std::uint64_t, Owned<CUdeviceptr>> idle_;
  std::uint64_t idle_bytes_ = 0;
};

}  // namespace gridmark::gpu
