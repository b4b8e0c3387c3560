#include "cuda/gpu/memory_pool.h"

#include <algorithm>
#include <bit>

#include "cuda/server/device.h"

namespace gridmark::gpu {
namespace {

/// Rounds up to one of eight sizes between two powers of two, so that similar requests can reuse a block.
std::uint64_t size_class(std::uint64_t bytes) {
  const std::uint64_t step = std::max(kAllocationAlignment, std::bit_floor(bytes) / 8);
  return std::max(step, (bytes + step - 1) / step * step);
}

}  // namespace

Block::~Block() {
  if (pool_ == nullptr) return;
  const Address start = address();
  pool_->put_back(start, std::move(memory_), bytes_);
}

MemoryPool::MemoryPool(const Context& context)
    : driver_(context.driver), stream_(driver_.new_stream(CU_STREAM_NON_BLOCKING)) {}

Owned<CUdeviceptr> MemoryPool::allocate(std::uint64_t bytes) {
  if (auto idle = idle_.extract(bytes)) {
    idle_bytes_ -= bytes;
    return std::move(idle.mapped());
  }
  // The driver promises less alignment than kAllocationAlignment.
  const std::uint64_t padded = bytes + kAllocationAlignment;
  CUdeviceptr address = 0;
  if (driver_.allocate.unchecked(&address, padded) != CUDA_SUCCESS) {
    trim();
    driver_.allocate(&address, padded);
  }
  return {address, driver_.free};
}

Block MemoryPool::take(std::uint64_t bytes) {
  Block block(*this, allocate(size_class(bytes)), size_class(bytes));
  poison(block);
  return block;
}

void MemoryPool::poison(const Block& block) const {
  driver_.fill(block.address(), kPoison, block.bytes(), stream_.get());
  driver_.synchronize_stream(stream_.get());
}

void MemoryPool::put_back(Address start, Owned<CUdeviceptr> memory, std::uint64_t bytes) {
  if (driver_.fill.unchecked(start, kPoison, bytes, stream_.get()) != CUDA_SUCCESS ||
      driver_.synchronize_stream.unchecked(stream_.get()) != CUDA_SUCCESS) {
    return;
  }
  idle_.emplace(bytes, std::move(memory));
  idle_bytes_ += bytes;
}

void MemoryPool::trim() {
  idle_.clear();
  idle_bytes_ = 0;
}

}  // namespace gridmark::gpu
