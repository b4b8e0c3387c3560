#include "cuda/client/pools.h"

#include <list>
#include <map>

#include "cuda/client/capture.h"
#include "cuda/client/device.h"
#include "cuda/client/graph_memory.h"
#include "cuda/client/pool_usage.h"

/// CUDA's headers leave this type incomplete. A destroyed pool stays, since its allocations outlive it.
struct CUmemPoolHandle_st {
  gridmark::client::PoolUsage usage;
  std::uint64_t release_threshold = 0;
  std::array<int, 3> reuse_policies{1, 1, 1};
  bool is_destroyed = false;
};

namespace gridmark::client {
namespace {

using Pool = CUmemPoolHandle_st;

struct PoolAllocation {
  Pool* pool;
  std::size_t bytes;
};

struct Pools {
  std::list<Pool> all{1};  ///< the first is the default one
  Pool* current = &all.front();
  std::map<const void*, PoolAllocation> allocations;
};

Pools& pools() { return instance<Pools>(); }

cudaError_t check_pool(const Api& api, const Pool* pool) {
  for (const Pool& known : pools().all) {
    if (&known == pool && !known.is_destroyed) return cudaSuccess;
  }
  return api.refuse(cudaErrorInvalidValue, "the pool was never created, or is destroyed");
}

cudaError_t check_location(const Api& api, const cudaMemLocation& location) {
  if (location.type == cudaMemLocationTypeInvalid) return api.refuse(cudaErrorInvalidValue, "its location is not set");
  if (location.type != cudaMemLocationTypeDevice) api.cannot_run("a memory pool on the host");
  return check_device(api, location.id);
}

int* reuse_policy(Pool& pool, cudaMemPoolAttr attribute) {
  const std::size_t index = attribute - cudaMemPoolReuseFollowEventDependencies;
  return index < pool.reuse_policies.size() ? &pool.reuse_policies[index] : nullptr;
}

cudaError_t allocate_from(const Api& api, Pool* pool, void** pointer, std::size_t bytes, cudaStream_t stream) {
  if (is_capturing(stream)) return capture_allocation(api, stream, pointer, bytes);
  if (const cudaError_t error = api.create(pointer, call::AllocateAsync{bytes, handle_of(stream)})) return error;
  note_device_memory({address_of(*pointer), bytes});
  pools().allocations[*pointer] = {pool, bytes};
  pool->usage.add(bytes);
  return cudaSuccess;
}

template <class Free>
cudaError_t free_to_owner(const Api& api, Free request, std::optional<Handle> stream) {
  const auto* pointer = from_bits<const void*>(request.address);
  const auto memory = find_graph_memory(pointer);
  // A graph's memory stays. Freeing null waits, or takes its place in the stream, as freeing the memory would.
  if (memory != nullptr) request.address = 0;
  if (const cudaError_t error = api.change(request)) return error;
  if (const auto entry = pools().allocations.extract(pointer)) entry.mapped().pool->usage.used -= entry.mapped().bytes;
  return memory != nullptr ? mark_free(api, *memory, stream) : cudaSuccess;
}

}  // namespace

cudaError_t allocate_in_stream(const Api& api, void** pointer, std::size_t bytes, cudaStream_t stream) {
  return allocate_from(api, pools().current, pointer, bytes, stream);
}

cudaError_t free_device_memory(const Api& api, const call::Free& request) { return free_to_owner(api, request, {}); }

cudaError_t free_device_memory(const Api& api, const call::FreeAsync& request) {
  auto* const stream = from_bits<cudaStream_t>(request.stream);
  if (!is_capturing(stream)) return free_to_owner(api, request, request.stream);
  return capture_release(api, stream, from_bits<void*>(request.address));
}

void trim_pools() {
  for (Pool& pool : pools().all) pool.usage.trim(pool.release_threshold);
}

void forget_pools() { pools() = Pools(); }

}  // namespace gridmark::client

using namespace gridmark;
using namespace gridmark::client;

extern "C" {

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t stream) {
  const Api api(__func__);
  if (const cudaError_t error = check_pool(api, pool)) return error;
  return allocate_from(api, pool, pointer, bytes, stream);
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  const Api api(__func__);
  if (const cudaError_t error = check_device(api, device)) return error;
  return give(api, pool, &pools().all.front());
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  const Api api(__func__);
  if (const cudaError_t error = check_device(api, device)) return error;
  return give(api, pool, pools().current);
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  const Api api(__func__);
  if (check_device(api, device) != cudaSuccess || check_pool(api, pool) != cudaSuccess) return last_error();
  pools().current = pool;
  return cudaSuccess;
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  const Api api(__func__);
  if (properties == nullptr || properties->allocType == cudaMemAllocationTypeInvalid)
    return api.refuse(cudaErrorInvalidValue, "its allocType is not set");
  if (properties->allocType != cudaMemAllocationTypePinned) api.cannot_run("a pool of managed memory");
  if (const cudaError_t error = check_location(api, properties->location)) return error;
  return give(api, pool, &pools().all.emplace_back());
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  const Api api(__func__);
  if (const cudaError_t error = check_pool(api, pool)) return error;
  if (pool == &pools().all.front()) return api.refuse(cudaErrorInvalidValue, "the default pool cannot be destroyed");
  pool->is_destroyed = true;
  if (pools().current == pool) pools().current = &pools().all.front();
  return cudaSuccess;
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytes_to_keep) {
  const Api api(__func__);
  if (const cudaError_t error = check_pool(api, pool)) return error;
  pool->usage.trim(bytes_to_keep);
  return cudaSuccess;
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  const Api api(__func__);
  if (const cudaError_t error = check_pool(api, pool)) return error;
  if (const int* policy = reuse_policy(*pool, attribute)) return give(api, static_cast<int*>(value), *policy);
  auto* const bytes = static_cast<std::uint64_t*>(value);
  switch (attribute) {
    case cudaMemPoolAttrReleaseThreshold: return give(api, bytes, pool->release_threshold);
    case cudaMemPoolAttrReservedMemCurrent: return give(api, bytes, pool->usage.reserved);
    case cudaMemPoolAttrReservedMemHigh: return give(api, bytes, pool->usage.most_reserved);
    case cudaMemPoolAttrUsedMemCurrent: return give(api, bytes, pool->usage.used);
    case cudaMemPoolAttrUsedMemHigh: return give(api, bytes, pool->usage.most_used);
    default: return api.refuse(cudaErrorInvalidValue, "there is no such attribute");
  }
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  const Api api(__func__);
  if (const cudaError_t error = check_pool(api, pool)) return error;
  if (value == nullptr) return api.refuse(cudaErrorInvalidValue, "the value is null");
  if (int* policy = reuse_policy(*pool, attribute)) return give(api, policy, *static_cast<int*>(value));
  const std::uint64_t bytes = *static_cast<std::uint64_t*>(value);
  PoolUsage& usage = pool->usage;
  if (attribute == cudaMemPoolAttrReleaseThreshold) return give(api, &pool->release_threshold, bytes);
  if (attribute == cudaMemPoolAttrUsedMemHigh && bytes == 0) return give(api, &usage.most_used, usage.used);
  if (attribute == cudaMemPoolAttrReservedMemHigh && bytes == 0) return give(api, &usage.most_reserved, usage.reserved);
  return api.refuse(cudaErrorInvalidValue, "the attribute cannot be set, or only to 0");
}

// A device can always read and write its own pools.
cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* descriptions, size_t count) {
  const Api api(__func__);
  if (const cudaError_t error = check_pool(api, pool)) return error;
  for (std::size_t i = 0; i < count; ++i) {
    if (const cudaError_t error = check_location(api, descriptions[i].location)) return error;
    if (descriptions[i].flags != cudaMemAccessFlagsProtReadWrite)
      return api.refuse(cudaErrorInvalidDevice, "a device cannot lose access to its own pool");
  }
  return cudaSuccess;
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool, cudaMemLocation* location) {
  const Api api(__func__);
  if (check_pool(api, pool) != cudaSuccess || check_location(api, *location) != cudaSuccess) return last_error();
  return give(api, flags, cudaMemAccessFlagsProtReadWrite);
}
}
