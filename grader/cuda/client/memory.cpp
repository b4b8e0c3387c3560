// Device allocations and fills.
#include <cstring>

#include "cuda/client/capture.h"
#include "cuda/client/channel.h"
#include "cuda/client/mirrors.h"
#include "cuda/client/pinned_memory.h"
#include "cuda/client/pools.h"
#include "cuda/client/transfers.h"

using namespace gridmark;
using namespace gridmark::client;

namespace {

template <class Allocate>
cudaError_t allocate(const Api& api, void** pointer, const Allocate& request) {
  const cudaError_t error = api.create(pointer, request);
  if (error == cudaSuccess) note_device_memory({address_of(*pointer), request.bytes});
  return error;
}

cudaError_t allocate_rows(const Api& api, void** pointer, std::size_t* pitch, std::size_t width, std::size_t rows,
                          std::size_t slice_rows = 0) {
  *pitch = (width + kAllocationAlignment - 1) / kAllocationAlignment * kAllocationAlignment;
  std::size_t bytes = 0;
  return allocate(api, pointer,
                  call::Allocate{__builtin_mul_overflow(*pitch, rows, &bytes) ? SIZE_MAX : bytes, *pitch, slice_rows});
}

template <class Free>
cudaError_t release(const Api& api, const Free& request) {
  const std::optional<MirrorInfo> mirror = find_mirror(request.address);
  if (mirror && !mirror->is_managed())
    return api.refuse(cudaErrorInvalidValue, "the pointer is to pinned host memory, which cudaFreeHost frees");
  const cudaError_t error = free_device_memory(api, request);
  if (error == cudaSuccess && mirror && mirror->kind == Mirrored::managed) remove_mirror(request.address);
  return error;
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
                 std::optional<cudaStream_t> async) {
  cudaStream_t stream = async.value_or(nullptr);
  if (is_capturing(stream) && (width == 0 || height == 0)) return cudaSuccess;
  if (is_capturing(stream))
    return capture(api, stream, cudaMemsetParams{pointer, pitch, static_cast<std::uint8_t>(value), 1, width, height});
  call::Fill request{address_of(pointer), pitch, width, height, static_cast<std::uint8_t>(value), handle_of(stream)};
  if (const std::optional<MirrorInfo> mirror = find_mirror(request.address); mirror && mirror->started) {
    request.address = mirror->on_device(request.address);
    close_mirrors();
    if (const cudaError_t error = api.tell(request)) return error;
    // CUDA does not say whether cudaMemset waits if the memory is managed, so it is taken to.
    return async && mirror->is_managed() ? cudaSuccess : api.synchronize(call::Scope::stream, request.stream);
  }
  const StridedBytes bytes{address_of(pointer), {width, height, 1}, pitch, pitch * height};
  if (bytes.bytes() != 0 && width <= pitch && lies_in_pinned(bytes)) return fill_pinned(api, bytes, value, stream);
  return api.tell(request);
}

cudaError_t fill_volume(const cudaPitchedPtr& memory, int value, const cudaExtent& extent,
                        std::optional<cudaStream_t> async) {
  const Api api("cudaMemset3D");
  for (std::size_t z = 0; z < extent.depth; ++z) {
    void* slice = static_cast<char*>(memory.ptr) + z * memory.pitch * memory.ysize;
    if (const cudaError_t error = fill(api, slice, memory.pitch, value, extent.width, extent.height, async))
      return error;
  }
  return cudaSuccess;
}

}  // namespace

cudaError_t client::fill_in_stream(const Api& api, void* pointer, std::size_t pitch, int value, std::size_t width,
                                   std::size_t height, cudaStream_t stream) {
  return fill(api, pointer, pitch, value, width, height, stream);
}

extern "C" {

cudaError_t cudaMalloc(void** pointer, size_t bytes) { return allocate(Api(__func__), pointer, call::Allocate{bytes}); }
cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return allocate_in_stream(Api(__func__), pointer, bytes, stream);
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  return allocate_rows(Api(__func__), pointer, pitch, width, height);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* memory, cudaExtent extent) {
  memory->xsize = extent.width;
  memory->ysize = extent.height;
  return allocate_rows(Api(__func__), &memory->ptr, &memory->pitch, extent.width, extent.height * extent.depth,
                       extent.height);
}

cudaError_t cudaFree(void* pointer) { return release(Api(__func__), call::Free{address_of(pointer)}); }
cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return release(Api(__func__), call::FreeAsync{address_of(pointer), handle_of(stream)});
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  *free = *total = start_info().device.memory_bytes;
  return cudaSuccess;
}

cudaError_t cudaMemset(void* pointer, int value, size_t bytes) {
  return fill(Api(__func__), pointer, bytes, value, bytes, 1, {});
}

cudaError_t cudaMemsetAsync(void* pointer, int value, size_t bytes, cudaStream_t stream) {
  return fill(Api(__func__), pointer, bytes, value, bytes, 1, stream);
}

cudaError_t cudaMemset2D(void* pointer, size_t pitch, int value, size_t width, size_t height) {
  return fill(Api(__func__), pointer, pitch, value, width, height, {});
}

cudaError_t cudaMemset2DAsync(void* pointer, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return fill(Api(__func__), pointer, pitch, value, width, height, stream);
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr memory, int value, cudaExtent extent, cudaStream_t stream) {
  return fill_volume(memory, value, extent, stream);
}

cudaError_t cudaMemset3D(cudaPitchedPtr memory, int value, cudaExtent extent) {
  return fill_volume(memory, value, extent, {});
}
}
