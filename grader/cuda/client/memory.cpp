// Device allocations, pinned host memory, and fills.
#include <cstdlib>
#include <cstring>
#include <map>

#include "cuda/client/channel.h"
#include "cuda/client/pending_copies.h"

using namespace gridmark;
using namespace gridmark::client;

namespace {

struct Pinned {
  std::size_t bytes;
  bool owned;  ///< by cudaMallocHost, rather than registered
};

auto& pinned() { return instance<std::map<const void*, Pinned>>(); }

void pin(const Api& api, void* pointer, Pinned memory) {
  pinned()[pointer] = memory;
  api.tell(call::Pin{{address_of(pointer), memory.bytes}});
}

bool unpin(const Api& api, void* pointer, bool owned) {
  const auto found = pinned().find(pointer);
  if (found == pinned().end() || found->second.owned != owned) return false;
  // The driver waits for the device before it takes the pages away, as it does in cudaFree.
  api.synchronize(call::Scope::device, 0);
  pinned().erase(found);
  api.tell(call::Pin{{address_of(pointer), 0}});
  return true;
}

template <class Allocate>
cudaError_t allocate(const Api& api, void** pointer, const Allocate& request) {
  const cudaError_t error = api.create(pointer, request);
  if (error == cudaSuccess) note_device_memory({address_of(*pointer), request.bytes});
  return error;
}

cudaError_t allocate_rows(const Api& api, void** pointer, std::size_t* pitch, std::size_t width, std::size_t rows) {
  *pitch = (width + kAllocationAlignment - 1) / kAllocationAlignment * kAllocationAlignment;
  std::size_t bytes = 0;
  return allocate(api, pointer, call::Allocate{__builtin_mul_overflow(*pitch, rows, &bytes) ? SIZE_MAX : bytes});
}

bool lies_in_pinned(const StridedBytes& bytes) {
  const auto after = pinned().upper_bound(from_bits<const void*>(bytes.base));
  return after != pinned().begin() &&
         bytes.end() <= address_of(std::prev(after)->first) + std::prev(after)->second.bytes;
}

/// As with a copy within the host, the host waits for the stream and then does the work.
cudaError_t fill_pinned(const Api& api, const StridedBytes& bytes, int value, cudaStream_t stream) {
  if (const cudaError_t error = api.synchronize(call::Scope::stream, handle_of(stream))) return error;
  host_touches(bytes, call::Touch::write);
  const OwnAccesses own;
  for (std::size_t y = 0; y < bytes.extent.height; ++y)
    std::memset(from_bits<void*>(bytes.row(y, 0)), value, bytes.extent.width);
  return cudaSuccess;
}

cudaError_t fill(const Api& api, void* pointer, std::size_t pitch, int value, std::size_t width, std::size_t height,
                 cudaStream_t stream) {
  const StridedBytes bytes{address_of(pointer), {width, height, 1}, pitch, pitch * height};
  if (bytes.bytes() != 0 && width <= pitch && lies_in_pinned(bytes)) return fill_pinned(api, bytes, value, stream);
  return api.tell(
      call::Fill{address_of(pointer), pitch, width, height, static_cast<std::uint8_t>(value), handle_of(stream)});
}

}  // namespace

extern "C" {

cudaError_t cudaMalloc(void** pointer, size_t bytes) { return allocate(Api(__func__), pointer, call::Allocate{bytes}); }
cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return allocate(Api(__func__), pointer, call::AllocateAsync{bytes, handle_of(stream)});
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  return allocate_rows(Api(__func__), pointer, pitch, width, height);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* memory, cudaExtent extent) {
  memory->xsize = extent.width;
  memory->ysize = extent.height;
  return allocate_rows(Api(__func__), &memory->ptr, &memory->pitch, extent.width, extent.height * extent.depth);
}

cudaError_t cudaFree(void* pointer) { return Api(__func__).change(call::Free{address_of(pointer)}); }
cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return Api(__func__).change(call::FreeAsync{address_of(pointer), handle_of(stream)});
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned /*flags*/) {
  const Api api(__func__);
  if (pointer == nullptr) return api.refuse(cudaErrorInvalidValue, "the pointer for its result is null");
  if (posix_memalign(pointer, kAllocationAlignment, bytes) != 0) {
    return api.refuse(cudaErrorMemoryAllocation, "it is past the limit of host memory");
  }
  pin(api, *pointer, {bytes, true});
  return cudaSuccess;
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) { return cudaHostAlloc(pointer, bytes, 0); }

cudaError_t cudaFreeHost(void* pointer) {
  const Api api(__func__);
  if (pointer != nullptr && !unpin(api, pointer, true)) {
    return api.refuse(cudaErrorInvalidValue, "the pointer did not come from cudaMallocHost, or is freed already");
  }
  std::free(pointer);
  return cudaSuccess;
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned /*flags*/) {
  const Api api(__func__);
  if (pinned().count(pointer) != 0)
    return api.refuse(cudaErrorHostMemoryAlreadyRegistered, "the memory is pinned already");
  pin(api, pointer, {bytes, false});
  return cudaSuccess;
}

cudaError_t cudaHostUnregister(void* pointer) {
  const Api api(__func__);
  return unpin(api, pointer, false) ? cudaSuccess
                                    : api.refuse(cudaErrorHostMemoryNotRegistered, "the memory is not registered");
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  *attributes = {};
  if (is_device_memory(pointer)) {
    attributes->type = cudaMemoryTypeDevice;
    attributes->devicePointer = const_cast<void*>(pointer);
  } else if (lies_in_pinned(StridedBytes::run(address_of(pointer), 1))) {
    attributes->type = cudaMemoryTypeHost;
    attributes->hostPointer = attributes->devicePointer = const_cast<void*>(pointer);
  }
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  *free = *total = start_info().device.memory_bytes;
  return cudaSuccess;
}

cudaError_t cudaMemset(void* pointer, int value, size_t bytes) {
  return fill(Api(__func__), pointer, bytes, value, bytes, 1, nullptr);
}

cudaError_t cudaMemsetAsync(void* pointer, int value, size_t bytes, cudaStream_t stream) {
  return fill(Api(__func__), pointer, bytes, value, bytes, 1, stream);
}

cudaError_t cudaMemset2D(void* pointer, size_t pitch, int value, size_t width, size_t height) {
  return fill(Api(__func__), pointer, pitch, value, width, height, nullptr);
}

cudaError_t cudaMemset2DAsync(void* pointer, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return fill(Api(__func__), pointer, pitch, value, width, height, stream);
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr memory, int value, cudaExtent extent, cudaStream_t stream) {
  const Api api("cudaMemset3D");
  for (std::size_t z = 0; z < extent.depth; ++z) {
    void* slice = static_cast<char*>(memory.ptr) + z * memory.pitch * memory.ysize;
    if (const cudaError_t error = fill(api, slice, memory.pitch, value, extent.width, extent.height, stream))
      return error;
  }
  return cudaSuccess;
}

cudaError_t cudaMemset3D(cudaPitchedPtr memory, int value, cudaExtent extent) {
  return cudaMemset3DAsync(memory, value, extent, nullptr);
}
}
