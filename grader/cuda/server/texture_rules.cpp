#include "cuda/server/texture_rules.h"

#include <fmt/format.h>

#include <algorithm>

#include "cuda/server/refusal.h"

namespace gridmark {
namespace {

void check_format(const TexelFormat& format) {
  const auto is_1_2_or_4 = [](std::uint32_t count) { return count == 1 || count == 2 || count == 4; };
  if (!is_1_2_or_4(format.channels) || !is_1_2_or_4(format.channel_bytes) ||
      !is_one_of(format.kind, {ChannelKind::signed_integer, ChannelKind::unsigned_integer, ChannelKind::floating}) ||
      (format.kind == ChannelKind::floating && format.channel_bytes == 1)) {
    throw Refusal(CudaError::invalid_channel_descriptor, "a texel must be 1, 2 or 4 equal channels of 8, 16 or 32 bits",
                  "fill in the channel description, as with cudaCreateChannelDesc<float>()");
  }
}

void check_rows(const call::CreateTexture& texture) {
  if (texture.pitch % kTexturePitchAlignment != 0) {
    throw Refusal(
        CudaError::invalid_value,
        fmt::format("a row pitch of {} bytes is not a multiple of {}", texture.pitch, kTexturePitchAlignment),
        "a 2D texture needs padded rows: copy the data into memory from cudaMallocPitch, or into a CUDA array");
  }
  if (texture.texels.width > kMaxTextureWidth || texture.texels.height > kMaxPitchedHeight ||
      texture.pitch > kMaxTexturePitchBytes) {
    throw Refusal(CudaError::invalid_value,
                  fmt::format("a pitched texture is at most {} x {} texels", kMaxTextureWidth, kMaxPitchedHeight),
                  "width and height count texels, and only the pitch counts bytes");
  }
}

}  // namespace

void check_array(const call::AllocateArray& array) {
  check_format(array.format);
  const auto& [width, height, depth] = array.texels;
  const bool fits = depth == 0 ? width <= kMaxTextureWidth && height <= kMaxArrayHeight
                               : height != 0 && std::max({width, height, depth}) <= kMaxVolumeExtent;
  if (width == 0 || !fits) {
    throw Refusal(CudaError::invalid_value, fmt::format("no array can be {} x {} x {} texels", width, height, depth),
                  "an array's extents count texels, not bytes");
  }
}

void check_texture(const call::CreateTexture& texture, const TexelFormat& format) {
  if (texture.resource > call::Resource::pitched || std::ranges::max(texture.modes) > call::AddressMode::border) {
    throw Refusal(CudaError::invalid_value, "a description holds an impossible value",
                  "zero both descriptions before filling them in");
  }
  check_format(format);
  const bool integers = format.kind != ChannelKind::floating;
  if (texture.normalized_reads != 0 && (!integers || format.channel_bytes == 4)) {
    throw Refusal(CudaError::invalid_norm_setting, "only 8- and 16-bit integers can be read as normalised floats",
                  "use cudaReadModeElementType");
  }
  if (texture.linear_filter != 0 && integers && texture.normalized_reads == 0) {
    throw Refusal(CudaError::invalid_filter_setting, "only floating-point reads can be filtered",
                  "use cudaFilterModePoint");
  }
  if (texture.resource == call::Resource::array) return;
  if (texture.address % kAllocationAlignment != 0) {
    throw Refusal(CudaError::invalid_value,
                  fmt::format("its memory does not start at a multiple of {} bytes", kAllocationAlignment),
                  "make the texture on the start of an allocation, and add the offset to the coordinates");
  }
  if (texture.resource == call::Resource::pitched) return check_rows(texture);
  if (texture.texels.width > kMaxLinearTexels) {
    throw Refusal(CudaError::invalid_value, fmt::format("a linear texture is at most {} texels", kMaxLinearTexels),
                  "use a 2D texture");
  }
}

}  // namespace gridmark
