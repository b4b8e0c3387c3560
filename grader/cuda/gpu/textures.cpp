#include "cuda/gpu/textures.h"

#include <algorithm>
#include <bit>
#include <tuple>

#include "cuda/server/device.h"

namespace gridmark::gpu {
namespace {

constexpr Handle kFirstArrayHandle = 0x100;

/// The Session lets no 8-bit floating-point format through.
CUarray_format format_of(const TexelFormat& format) {
  const int width = std::countr_zero(format.channel_bytes);
  switch (format.kind) {
    case ChannelKind::signed_integer:
      return std::array{CU_AD_FORMAT_SIGNED_INT8, CU_AD_FORMAT_SIGNED_INT16, CU_AD_FORMAT_SIGNED_INT32}.at(width);
    case ChannelKind::unsigned_integer:
      return std::array{CU_AD_FORMAT_UNSIGNED_INT8, CU_AD_FORMAT_UNSIGNED_INT16, CU_AD_FORMAT_UNSIGNED_INT32}.at(width);
    case ChannelKind::floating: break;
  }
  return format.channel_bytes == 2 ? CU_AD_FORMAT_HALF : CU_AD_FORMAT_FLOAT;
}

auto fields_of(const call::AllocateArray& a) {
  return std::tie(a.texels.width, a.texels.height, a.texels.depth, a.format.kind, a.format.channels,
                  a.format.channel_bytes, a.for_surface);
}

CUDA_RESOURCE_DESC resource_on(CUarray array) {
  CUDA_RESOURCE_DESC resource{};
  resource.resType = CU_RESOURCE_TYPE_ARRAY;
  resource.res.array.hArray = array;
  return resource;
}

CUDA_RESOURCE_DESC resource_in_memory(const call::CreateTexture& texture) {
  CUDA_RESOURCE_DESC resource{};
  const CUarray_format format = format_of(texture.format);
  if (texture.resource == call::Resource::linear) {
    resource.resType = CU_RESOURCE_TYPE_LINEAR;
    resource.res.linear = {texture.address, format, texture.format.channels,
                           texture.texels.width * texture.format.bytes()};
  } else {
    resource.resType = CU_RESOURCE_TYPE_PITCH2D;
    resource.res.pitch2D = {texture.address,       format,       texture.format.channels, texture.texels.width,
                            texture.texels.height, texture.pitch};
  }
  return resource;
}

CUDA_TEXTURE_DESC sampling_of(const call::CreateTexture& texture) {
  CUDA_TEXTURE_DESC sampling{};
  std::ranges::transform(texture.modes, sampling.addressMode,
                         [](call::AddressMode mode) { return static_cast<CUaddress_mode>(mode); });
  sampling.filterMode = texture.linear_filter != 0 ? CU_TR_FILTER_MODE_LINEAR : CU_TR_FILTER_MODE_POINT;
  if (texture.normalized_coordinates != 0) sampling.flags |= CU_TRSF_NORMALIZED_COORDINATES;
  if (texture.normalized_reads == 0 && texture.format.kind != ChannelKind::floating)
    sampling.flags |= CU_TRSF_READ_AS_INTEGER;
  std::ranges::copy(texture.border, sampling.borderColor);
  return sampling;
}

/// One side of a copy, as the driver describes it.
struct Side {
  CUmemorytype type = CU_MEMORYTYPE_HOST;
  CUdeviceptr address = 0;
  CUarray array = nullptr;
  Extent origin;
  std::uint64_t pitch = 0, rows = 0;
};

}  // namespace

const Textures::Array& Textures::array(Handle handle) const { return arrays_.at(handle - kFirstArrayHandle); }

Handle Textures::create(const call::AllocateArray& shape) {
  Handle handle = kFirstArrayHandle + arrays_.size();
  const auto alike = std::ranges::find(freed_, fields_of(shape), [&](Handle h) { return fields_of(array(h).shape); });
  if (alike != freed_.end()) {
    handle = *alike;
    freed_.erase(alike);
  } else {
    const CUDA_ARRAY3D_DESCRIPTOR descriptor{
        shape.texels.width,      shape.texels.height,   shape.texels.depth,
        format_of(shape.format), shape.format.channels, shape.for_surface != 0 ? CUDA_ARRAY3D_SURFACE_LDST : 0U};
    CUarray fresh = nullptr;
    driver_.create_array(&fresh, &descriptor);
    arrays_.push_back({{fresh, driver_.destroy_array}, shape});
  }
  poison(handle);
  return handle;
}

void Textures::free(Handle array) { freed_.push_back(array); }

Handle Textures::create(const call::CreateTexture& texture) {
  const CUDA_RESOURCE_DESC resource = texture.resource == call::Resource::array
                                          ? resource_on(array(texture.address).array.get())
                                          : resource_in_memory(texture);
  const CUDA_TEXTURE_DESC sampling = sampling_of(texture);
  CUtexObject object = 0;
  driver_.create_texture(&object, &resource, &sampling, nullptr);
  return objects_.emplace_back(object, driver_.destroy_texture).get();
}

Handle Textures::create(const call::CreateSurface& surface) {
  const CUDA_RESOURCE_DESC resource = resource_on(array(surface.array).array.get());
  CUsurfObject object = 0;
  driver_.create_surface(&object, &resource);
  return objects_.emplace_back(object, driver_.destroy_surface).get();
}

void Textures::copy(const call::Copy& copy, std::span<std::byte> host, CUstream stream) const {
  const auto side_of = [&](const call::CopyEnd& end) -> Side {
    if (end.place == call::Place::host) return {.pitch = copy.bytes.width, .rows = copy.bytes.height};
    if (end.place == call::Place::array) return {CU_MEMORYTYPE_ARRAY, 0, array(end.address).array.get(), end.origin};
    return {CU_MEMORYTYPE_DEVICE, end.address, nullptr, {}, end.pitch, std::max(end.rows_per_slice, copy.bytes.height)};
  };
  const Side from = side_of(copy.from), to = side_of(copy.to);
  const CUDA_MEMCPY3D description{.srcXInBytes = from.origin.width,
                                  .srcY = from.origin.height,
                                  .srcZ = from.origin.depth,
                                  .srcMemoryType = from.type,
                                  .srcHost = host.data(),
                                  .srcDevice = from.address,
                                  .srcArray = from.array,
                                  .srcPitch = from.pitch,
                                  .srcHeight = from.rows,
                                  .dstXInBytes = to.origin.width,
                                  .dstY = to.origin.height,
                                  .dstZ = to.origin.depth,
                                  .dstMemoryType = to.type,
                                  .dstHost = host.data(),
                                  .dstDevice = to.address,
                                  .dstArray = to.array,
                                  .dstPitch = to.pitch,
                                  .dstHeight = to.rows,
                                  .WidthInBytes = copy.bytes.width,
                                  .Height = copy.bytes.height,
                                  .Depth = copy.bytes.depth};
  driver_.copy_3d(&description, stream);
}

// An array cannot be filled, only copied to.
void Textures::poison(Handle handle) {
  const call::AllocateArray& shape = array(handle).shape;
  const Block source = pool_.take(array_bytes(shape));
  const Extent bytes{shape.texels.width * shape.format.bytes(), std::max<std::uint64_t>(shape.texels.height, 1),
                     std::max<std::uint64_t>(shape.texels.depth, 1)};
  copy({{call::Place::array, handle}, {call::Place::device, source.address(), bytes.width, bytes.height}, bytes}, {},
       nullptr);
  driver_.synchronize_stream(nullptr);
}

void Textures::poison_arrays() {
  for (std::size_t i = 0; i < arrays_.size(); ++i) poison(kFirstArrayHandle + i);
}

}  // namespace gridmark::gpu
