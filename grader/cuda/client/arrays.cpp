// CUDA arrays, and the texture and surface objects that read them.
#include <algorithm>
#include <map>

#include "cuda/client/channel.h"

namespace gridmark::client {
namespace {

struct ArrayInfo {
  cudaChannelFormatDesc format;
  cudaExtent extent;
  unsigned flags;
};

auto& arrays() { return instance<std::map<cudaArray_const_t, ArrayInfo>>(); }

/// An invalid description becomes a format with no channels, which the server refuses.
TexelFormat format_of(const Api& api, const cudaChannelFormatDesc& description) {
  if (description.f > cudaChannelFormatKindNone) api.cannot_run("this kind of texture channel");
  const std::array bits{description.x, description.y, description.z, description.w};
  const auto* end = std::find(bits.begin(), bits.end(), 0);
  const bool even = std::all_of(bits.begin(), end, [&](int b) { return b == bits[0]; }) &&
                    std::all_of(end, bits.end(), [](int b) { return b == 0; });
  if (!even || bits[0] % 8 != 0) return {};
  return {static_cast<ChannelKind>(description.f), static_cast<std::uint32_t>(end - bits.begin()),
          static_cast<std::uint32_t>(bits[0] / 8)};
}

cudaError_t allocate(const Api& api, cudaArray_t* array, const ArrayInfo& info) {
  if ((info.flags & ~(cudaArraySurfaceLoadStore | cudaArrayTextureGather)) != 0)
    api.cannot_run("layered and cubemap arrays");
  const cudaError_t error =
      api.create(array, call::AllocateArray{{info.extent.width, info.extent.height, info.extent.depth},
                                            format_of(api, info.format),
                                            info.flags & cudaArraySurfaceLoadStore});
  if (error == cudaSuccess) arrays()[*array] = info;
  return error;
}

call::CreateTexture texture_on(const Api& api, const cudaResourceDesc& resource) {
  if (resource.resType == cudaResourceTypeArray)
    return {address_of(resource.res.array.array), {}, 0, {}, call::Resource::array};
  if (resource.resType == cudaResourceTypeMipmappedArray) api.cannot_run("mipmapped textures");
  if (resource.resType == cudaResourceTypeLinear) {
    const auto& linear = resource.res.linear;
    const TexelFormat format = format_of(api, linear.desc);
    return {address_of(linear.devPtr),
            {linear.sizeInBytes / std::max<std::size_t>(format.bytes(), 1), 0, 0},
            0,
            format,
            call::Resource::linear};
  }
  const auto& rows = resource.res.pitch2D;
  return {address_of(rows.devPtr),
          {rows.width, rows.height, 0},
          rows.pitchInBytes,
          format_of(api, rows.desc),
          static_cast<call::Resource>(resource.resType - 1)};
}

}  // namespace

std::size_t texel_bytes(cudaArray_const_t array) {
  const auto found = arrays().find(array);
  if (found == arrays().end()) return 1;
  const cudaChannelFormatDesc& format = found->second.format;
  return (format.x + format.y + format.z + format.w) / 8;
}

std::size_t row_bytes(cudaArray_const_t array) {
  return arrays().count(array) != 0 ? arrays()[array].extent.width * texel_bytes(array) : 0;
}

}  // namespace gridmark::client

using namespace gridmark;
using namespace gridmark::client;

extern "C" {

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width, size_t height,
                            unsigned flags) {
  return allocate(Api(__func__), array, {*format, {width, height, 0}, flags});
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format, cudaExtent extent,
                              unsigned flags) {
  return allocate(Api(__func__), array, {*format, extent, flags});
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  arrays().erase(array);
  return Api(__func__).change(call::FreeArray{address_of(array)});
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags, cudaArray_t array) {
  const auto found = arrays().find(array);
  if (found == arrays().end()) return Api(__func__).refuse(cudaErrorInvalidResourceHandle, "there is no such array");
  if (format != nullptr) *format = found->second.format;
  if (extent != nullptr) *extent = found->second.extent;
  if (flags != nullptr) *flags = found->second.flags;
  return cudaSuccess;
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
  return cudaArrayGetInfo(format, nullptr, nullptr, const_cast<cudaArray_t>(array));
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* object, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling, const cudaResourceViewDesc* view) {
  const Api api(__func__);
  if (resource == nullptr || sampling == nullptr) return api.refuse(cudaErrorInvalidValue, "a description is null");
  if (view != nullptr || sampling->sRGB == 1) api.cannot_run("texture views and sRGB textures");
  call::CreateTexture texture = texture_on(api, *resource);
  for (std::size_t axis = 0; axis < 3; ++axis)
    texture.modes[axis] = static_cast<call::AddressMode>(sampling->addressMode[axis]);
  texture.linear_filter = sampling->filterMode == cudaFilterModeLinear ? 1 : 0;
  texture.normalized_coordinates = sampling->normalizedCoords;
  texture.normalized_reads = sampling->readMode == cudaReadModeNormalizedFloat ? 1 : 0;
  std::copy_n(sampling->borderColor, texture.border.size(), texture.border.begin());
  return api.create(object, texture);
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* object, const cudaResourceDesc* resource) {
  const Api api(__func__);
  if (resource == nullptr || resource->resType != cudaResourceTypeArray)
    return api.refuse(cudaErrorInvalidValue, "a surface needs a CUDA array");
  return api.create(object, call::CreateSurface{address_of(resource->res.array.array)});
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t object) {
  return Api(__func__).change(call::Destroy{call::Object::texture, object});
}
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t object) {
  return Api(__func__).change(call::Destroy{call::Object::surface, object});
}
}
