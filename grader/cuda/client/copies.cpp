// Every kind of copy becomes one three-dimensional call::Copy.
#include <cstring>
#include <optional>

#include "cuda/client/capture.h"
#include "cuda/client/channel.h"
#include "cuda/client/entry_arguments.h"
#include "cuda/client/host_bounds.h"
#include "cuda/client/mirrors.h"
#include "cuda/client/pending_callbacks.h"
#include "cuda/client/pinned_memory.h"
#include "cuda/client/transfers.h"

using namespace gridmark;
using namespace gridmark::client;

namespace {

using call::CopyEnd;
using call::Place;

/// The stream of an Async copy, or nothing for a synchronous one.
using Stream = std::optional<cudaStream_t>;

constexpr std::size_t kLargestCopy = std::size_t{1} << 40;

CopyEnd memory(const void* pointer, std::size_t pitch, std::size_t rows_per_slice = 0) {
  return {is_device_memory(pointer) ? Place::device : Place::host, address_of(pointer), pitch, rows_per_slice, {}};
}

CopyEnd in_array(cudaArray_const_t array, Extent origin) { return {Place::array, address_of(array), 0, 0, origin}; }

bool is_pinned(Address address) { return lies_in_pinned(StridedBytes::run(address, 1)); }

/// A side of a copy. One that lies in a mirror that has started is on the device.
struct Side : CopyEnd {
  explicit Side(const CopyEnd& given) : CopyEnd(given), is_host_memory(place == Place::host) {
    const std::optional<MirrorInfo> mirror = place == Place::array ? std::nullopt : find_mirror(address);
    if (!mirror) return;
    is_host_memory = !mirror->is_managed();
    is_mirrored = mirror->started;
    place = is_mirrored ? Place::device : Place::host;
    address = mirror->on_device(address);
  }

  bool is_host_memory;
  bool is_mirrored = false;
};

/// Calls `use(row, index)` for each row of a side that is on the host.
template <class Use>
void for_each_row(const CopyEnd& end, const Extent& bytes, Use use) {
  for (std::size_t z = 0; z < bytes.depth; ++z) {
    for (std::size_t y = 0; y < bytes.height; ++y) {
      use(from_bits<std::byte*>(end.address + (z * end.rows_per_slice + y) * end.pitch), z * bytes.height + y);
    }
  }
}

void pack(const CopyEnd& from, const Extent& bytes, std::byte* out) {
  const OwnAccesses own;
  for_each_row(from, bytes,
               [&](const std::byte* row, std::size_t i) { std::memcpy(out + i * bytes.width, row, bytes.width); });
}

void unpack(const CopyEnd& to, const Extent& bytes, const std::byte* in) {
  const OwnAccesses own;
  for_each_row(to, bytes, [&](std::byte* row, std::size_t i) { std::memcpy(row, in + i * bytes.width, bytes.width); });
}

cudaError_t check(const Api& api, const CopyEnd& to, const CopyEnd& from, const Extent& bytes, cudaMemcpyKind kind) {
  const bool to_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
  const bool from_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
  if (kind != cudaMemcpyDefault &&
      ((to.place == Place::array && !to_device) || (from.place == Place::array && !from_device))) {
    return api.refuse(cudaErrorInvalidMemcpyDirection, "the stated direction puts a CUDA array on the host");
  }
  if (to.address == 0 || from.address == 0) return api.refuse(cudaErrorInvalidValue, "a pointer is null");
  for (const CopyEnd& end : {to, from}) {
    if (end.place == Place::array || bytes.width <= end.pitch) continue;
    return api.refuse(bytes.height * bytes.depth > 1 ? cudaErrorInvalidPitchValue : cudaErrorInvalidValue,
                      "a row is wider than its pitch; both are in bytes");
  }
  for (const CopyEnd& end : {to, from}) {
    if (end.place == Place::host && bytes.depth > 1 && bytes.height > end.rows_per_slice)
      return api.refuse(cudaErrorInvalidValue, "a slice is taller than the ysize of its pitched pointer");
  }
  // As on a real GPU, a side stated to be on the host may be anywhere, but one stated to be on the device is not
  // pageable.
  const auto is_pageable = [](const CopyEnd& end) { return end.place == Place::host && !is_pinned(end.address); };
  const bool is_reversed = to_device != from_device && (to_device ? from : to).place != Place::host;
  const char* const help =
      is_reversed ? "the direction is the reverse of the pointers': the target comes first, and then the source"
                  : "device memory comes from cudaMalloc; a __constant__ or __device__ variable needs "
                    "cudaMemcpyToSymbol or cudaMemcpyFromSymbol";
  if (to_device && is_pageable(to)) return api.refuse(cudaErrorInvalidValue, "its target is not device memory", help);
  if (from_device && is_pageable(from))
    return api.refuse(cudaErrorInvalidValue, "its source is not device memory", help);
  if (static_cast<double>(bytes.width) * static_cast<double>(bytes.height) * static_cast<double>(bytes.depth) >
      kLargestCopy) {
    return api.refuse(cudaErrorInvalidValue, "its size is larger than any memory; is it negative?");
  }
  for (const CopyEnd& end : {to, from}) {
    if (end.place != Place::host || !is_pinned(end.address) || lies_in_pinned(StridedBytes::of(end, bytes))) continue;
    return api.refuse(
        cudaErrorInvalidValue, "it reaches past the end of the pinned memory",
        "compare its size in bytes, and its offset, with the size that was pinned; a last chunk may be shorter");
  }
  return cudaSuccess;
}

/// The host waits for the stream and then copies, even if the call is Async and the memory is pinned.
cudaError_t copy_within_host(const Api& api, const CopyEnd& to, const CopyEnd& from, const Extent& bytes,
                             Handle stream) {
  if (const cudaError_t error = api.synchronize(call::Scope::stream, stream)) return error;
  const StridedBytes target = StridedBytes::of(to, bytes), source = StridedBytes::of(from, bytes);
  if (const call::Overlap overlap = overlap_of_copy(target, source); overlap != call::Overlap::none)
    api.notify(call::HostOverlap{overlap});
  host_touches(source, call::Touch::read);
  host_touches(target, call::Touch::write);
  std::vector<std::byte> packed(bytes.width * bytes.height * bytes.depth);
  pack(from, bytes, packed.data());
  unpack(to, bytes, packed.data());
  return cudaSuccess;
}

cudaError_t upload(const Api& api, const CopyEnd& to, const CopyEnd& from, const Extent& bytes, Stream stream) {
  const bool pinned = is_pinned(from.address);
  const call::Copy request{to, {}, bytes, handle_of(stream.value_or(nullptr)), pinned ? 1U : 0U};
  const Payload data(bytes.width * bytes.height * bytes.depth, [&](std::byte* out) { pack(from, bytes, out); });
  if (const cudaError_t error = api.tell(request, data)) return error;
  copy_touches_callback_memory(api, StridedBytes::of(from, bytes), Direction::upload);
  if (pinned) add_pending_copy(api, StridedBytes::of(from, bytes), Direction::upload, request.stream);
  // An Async copy from pageable memory has put its source aside by now, and need not have waited for the stream.
  return stream ? cudaSuccess : api.synchronize(call::Scope::stream, request.stream);
}

cudaError_t download(const Api& api, const CopyEnd& to, const CopyEnd& from, const Extent& bytes, Stream stream) {
  unscramble_downloads(StridedBytes::of(to, bytes));
  const bool pinned = is_pinned(to.address);
  const call::Copy request{{}, from, bytes, handle_of(stream.value_or(nullptr)), pinned ? 1U : 0U};
  const Answer answer = api.ask(request);
  if (answer.error != cudaSuccess) return answer.error;
  copy_touches_callback_memory(api, StridedBytes::of(to, bytes), Direction::download);
  if (pinned) add_pending_copy(api, StridedBytes::of(to, bytes), Direction::download, request.stream);
  unpack(to, bytes, answer.payload.data());
  // The host waits for a copy to pageable memory, even an Async one.
  if (!stream || !pinned) return api.synchronize(call::Scope::stream, request.stream);
  scramble_last_download();
  return cudaSuccess;
}

/// Ends the run if the copy would pass the end of the host's array.
void check_host_room(const Api& api, const CopyEnd& end, const Extent& bytes, bool writes) {
  if (end.place != Place::host) return;
  const std::uint64_t needed = StridedBytes::of(end, bytes).end() - end.address;
  if (const auto room = short_host_room(end.address, needed))
    api.leave(call::HostOverrun{needed, *room, writes ? 1U : 0U});
}

cudaError_t transfer(const Api& api, const CopyEnd& to, const CopyEnd& from, const Extent& bytes, Stream stream) {
  if (is_whole_program() || has_host_arguments()) {
    check_host_room(api, to, bytes, true);
    check_host_room(api, from, bytes, false);
  }
  const Handle handle = handle_of(stream.value_or(nullptr));
  if (to.place == Place::host && from.place == Place::host) return copy_within_host(api, to, from, bytes, handle);
  if (from.place == Place::host) return upload(api, to, from, bytes, stream);
  if (to.place == Place::host) return download(api, to, from, bytes, stream);
  // The host does not wait for a copy within the device, even one without "Async" in its name.
  return api.tell(call::Copy{to, from, bytes, handle});
}

void note_direction(const Api& api, const CopyEnd& to, const CopyEnd& from, cudaMemcpyKind kind) {
  const auto is_on_device = [](const CopyEnd& end) { return end.place == Place::device && !find_mirror(end.address); };
  const bool is_target = is_on_device(to) && (kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyHostToHost);
  if (is_target || (is_on_device(from) && (kind == cudaMemcpyHostToDevice || kind == cudaMemcpyHostToHost)))
    api.notify(call::MisstatedCopy{is_target ? 1U : 0U});
}

cudaError_t copy(const Api& api, const CopyEnd& target, const CopyEnd& source, const Extent& bytes, cudaMemcpyKind kind,
                 Stream stream) {
  if (static_cast<unsigned>(kind) > cudaMemcpyDefault)
    return api.refuse(cudaErrorInvalidMemcpyDirection, "there is no such direction");
  if (bytes.width == 0 || bytes.height == 0 || bytes.depth == 0) return cudaSuccess;
  Side to(target), from(source);
  if (const cudaError_t error = check(api, to, from, bytes, kind)) return error;
  if (stream && is_capturing(*stream)) return capture(api, *stream, copy_parameters(target, source, bytes, kind));
  note_direction(api, target, source, kind);

  if (from.place == Place::host && to.place != Place::host) {
    unscramble_downloads(StridedBytes::of(from, bytes));
    if (start_mirrors_named_in(StridedBytes::of(from, bytes))) from = Side(source);
  }
  if (!to.is_mirrored && !from.is_mirrored) return transfer(api, to, from, bytes, stream);
  close_mirrors();
  // Closing starts the mirrors that the host's writes point into.
  to = Side(target);
  from = Side(source);
  if (const cudaError_t error = transfer(api, to, from, bytes, stream)) return error;
  if (stream && !(to.is_host_memory && from.is_host_memory)) return cudaSuccess;
  return api.synchronize(call::Scope::stream, handle_of(stream.value_or(nullptr)));
}

cudaError_t copy_bytes(const Api& api, void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                       Stream stream) {
  return copy(api, memory(to, bytes), memory(from, bytes), {bytes, 1, 1}, kind, stream);
}

cudaError_t copy_symbol(const Api& api, bool writes, const void* symbol, std::size_t offset, const void* other,
                        std::size_t bytes, cudaMemcpyKind kind, Stream stream) {
  const auto variable = find_variable(api, symbol);
  if (!variable) return last_error();
  if (offset > variable->bytes || bytes > variable->bytes - offset)
    return api.refuse(cudaErrorInvalidValue, "it reaches past the end of the variable");
  if (kind == cudaMemcpyHostToHost || kind == (writes ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice)) {
    return api.refuse(cudaErrorInvalidMemcpyDirection, "the stated direction puts the variable on the host");
  }
  void* own = from_bits<void*>(variable->base + offset);
  return writes ? copy_bytes(api, own, other, bytes, kind, stream)
                : copy_bytes(api, const_cast<void*>(other), own, bytes, kind, stream);
}

/// cudaMemcpyToArray and FromArray treat an array as flat bytes: the rest of a row, whole rows, then the start of one.
cudaError_t copy_run(const Api& api, bool writes, cudaArray_const_t array, Extent origin, const void* other,
                     std::size_t bytes, cudaMemcpyKind kind) {
  const std::size_t pitch = row_bytes(array);
  if (origin.width >= pitch) return api.refuse(cudaErrorInvalidValue, "it starts outside the array");
  for (std::size_t done = 0; done < bytes;) {
    const std::size_t width = std::min(bytes - done, pitch - origin.width),
                      rows = width == pitch ? (bytes - done) / pitch : 1;
    const CopyEnd own = in_array(array, origin), linear = memory(static_cast<const char*>(other) + done, width);
    if (const cudaError_t error = copy(api, writes ? own : linear, writes ? linear : own, {width, rows, 1}, kind, {}))
      return error;
    done += width * rows;
    origin = {0, origin.height + rows, 0};
  }
  return cudaSuccess;
}

cudaError_t copy_volume(const Api& api, const cudaMemcpy3DParms& p, Stream stream) {
  if ((p.srcArray == nullptr) == (p.srcPtr.ptr == nullptr) || (p.dstArray == nullptr) == (p.dstPtr.ptr == nullptr)) {
    return api.refuse(cudaErrorInvalidValue, "each side must be either an array or a pointer");
  }
  // If either side is an array, both sides' x count its texels.
  const std::size_t unit = texel_bytes(p.dstArray != nullptr ? p.dstArray : p.srcArray);
  const auto side = [unit](cudaArray_t array, const cudaPitchedPtr& pointer, const cudaPos& at) {
    if (array != nullptr) return in_array(array, {at.x * texel_bytes(array), at.y, at.z});
    return memory(static_cast<char*>(pointer.ptr) + (at.z * pointer.ysize + at.y) * pointer.pitch + at.x * unit,
                  pointer.pitch, pointer.ysize);
  };
  return copy(api, side(p.dstArray, p.dstPtr, p.dstPos), side(p.srcArray, p.srcPtr, p.srcPos),
              {p.extent.width * unit, p.extent.height, p.extent.depth}, p.kind, stream);
}

}  // namespace

cudaError_t client::copy_in_stream(const Api& api, const cudaMemcpy3DParms& copy, cudaStream_t stream) {
  return copy_volume(api, copy, stream);
}

extern "C" {

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return copy_bytes(Api(__func__), to, from, bytes, kind, {});
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_bytes(Api(__func__), to, from, bytes, kind, stream);
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                         cudaMemcpyKind kind) {
  return copy(Api(__func__), memory(to, to_pitch), memory(from, from_pitch), {width, height, 1}, kind, {});
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                              size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy(Api(__func__), memory(to, to_pitch), memory(from, from_pitch), {width, height, 1}, kind, stream);
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t width,
                                size_t height, cudaMemcpyKind kind) {
  return copy(Api(__func__), in_array(to, {x, y, 0}), memory(from, pitch), {width, height, 1}, kind, {});
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t width,
                                     size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy(Api(__func__), in_array(to, {x, y, 0}), memory(from, pitch), {width, height, 1}, kind, stream);
}

cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width,
                                  size_t height, cudaMemcpyKind kind) {
  return copy(Api(__func__), memory(to, pitch), in_array(from, {x, y, 0}), {width, height, 1}, kind, {});
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width,
                                       size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy(Api(__func__), memory(to, pitch), in_array(from, {x, y, 0}), {width, height, 1}, kind, stream);
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from, size_t from_x,
                                     size_t from_y, size_t width, size_t height, cudaMemcpyKind kind) {
  return copy(Api(__func__), in_array(to, {to_x, to_y, 0}), in_array(from, {from_x, from_y, 0}), {width, height, 1},
              kind, {});
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return copy_run(Api(__func__), true, to, {x, y, 0}, from, bytes, kind);
}

cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                cudaMemcpyKind kind) {
  return copy_run(Api(__func__), false, from, {x, y, 0}, to, bytes, kind);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* parameters) { return copy_volume(Api(__func__), *parameters, {}); }
cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* parameters, cudaStream_t stream) {
  return copy_volume(Api(__func__), *parameters, stream);
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return copy_symbol(Api(__func__), true, symbol, offset, from, bytes, kind, {});
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_symbol(Api(__func__), true, symbol, offset, from, bytes, kind, stream);
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return copy_symbol(Api(__func__), false, symbol, offset, to, bytes, kind, {});
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream) {
  return copy_symbol(Api(__func__), false, symbol, offset, to, bytes, kind, stream);
}
}
