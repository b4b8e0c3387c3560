#include "cuda/client/graph_memory.h"

#include <map>

#include "cuda/client/capture.h"
#include "cuda/client/device.h"
#include "cuda/client/pool_usage.h"

namespace gridmark::client {
namespace {

struct GraphMemories {
  std::map<const void*, std::weak_ptr<GraphMemory>> by_address;
  PoolUsage usage;
};

GraphMemories& graph_memories() { return instance<GraphMemories>(); }

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): as in the header
GraphMemory::~GraphMemory() {
  if (graph_memories().by_address.erase(address) == 0) return;  // a reset has freed it
  const RelaxedCaptureMode relaxed;
  Api("cudaGraphDestroy").change(call::Free{address_of(address)});
}

CheckedWork allocation_work(const Api& api, void** address, std::size_t bytes) {
  const RelaxedCaptureMode relaxed;
  if (api.create(address, call::Allocate{bytes}) != cudaSuccess) return {};
  note_device_memory({address_of(*address), bytes});
  api.notify(call::ChangeGraphMemory{address_of(*address), call::GraphMemoryChange::reserve, 0});
  const auto memory = std::make_shared<GraphMemory>(*address, bytes);
  graph_memories().by_address[*address] = memory;
  return Allocation{memory};
}

CheckedWork release_work(const Api& api, void* address) {
  if (const auto memory = find_graph_memory(address)) return Release{memory};
  api.refuse(cudaErrorInvalidValue, "a graph can free only memory that a graph allocates");
  return {};
}

std::shared_ptr<GraphMemory> find_graph_memory(const void* address) {
  const auto found = graph_memories().by_address.find(address);
  return found == graph_memories().by_address.end() ? nullptr : found->second.lock();
}

void mark_allocated(const Api& api, const std::shared_ptr<GraphMemory>& memory, Handle stream) {
  api.notify(call::ChangeGraphMemory{address_of(memory->address), call::GraphMemoryChange::allocate, stream});
  if (memory->allocated == nullptr) graph_memories().usage.add(memory->bytes);
  memory->allocated = memory;
}

cudaError_t mark_free(const Api& api, GraphMemory& memory, std::optional<Handle> stream) {
  if (memory.allocated == nullptr)
    return api.refuse(cudaErrorInvalidValue, "the graph that allocates the memory has not run, or it is freed already");
  api.notify(call::ChangeGraphMemory{address_of(memory.address),
                                     stream ? call::GraphMemoryChange::free : call::GraphMemoryChange::free_now,
                                     stream.value_or(0)});
  graph_memories().usage.used -= memory.bytes;
  memory.allocated.reset();
  return cudaSuccess;
}

void forget_graph_memory() { graph_memories() = {}; }

}  // namespace gridmark::client

using namespace gridmark;
using namespace gridmark::client;

extern "C" {

cudaError_t cudaDeviceGraphMemTrim(int device) {
  const Api api(__func__);
  if (const cudaError_t error = check_device(api, device)) return error;
  graph_memories().usage.trim(0);
  return cudaSuccess;
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute, void* value) {
  const Api api(__func__);
  if (const cudaError_t error = check_device(api, device)) return error;
  // A graph counts as using all that is reserved for it.
  const PoolUsage& usage = graph_memories().usage;
  const bool peak = attribute == cudaGraphMemAttrUsedMemHigh || attribute == cudaGraphMemAttrReservedMemHigh;
  return give(api, static_cast<std::uint64_t*>(value), peak ? usage.most_reserved : usage.reserved);
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute, void* /*value*/) {
  const Api api(__func__);
  if (const cudaError_t error = check_device(api, device)) return error;
  if (attribute != cudaGraphMemAttrUsedMemHigh && attribute != cudaGraphMemAttrReservedMemHigh)
    return api.refuse(cudaErrorInvalidValue, "only a peak can be set");
  graph_memories().usage.most_reserved = graph_memories().usage.reserved;
  return cudaSuccess;
}
}
