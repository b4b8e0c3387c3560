// Which texels a fetch reads and with what weights, as measured on hardware
// (tests/cuda/sim/hardware/probes/texture.cu).
#pragma once

#include "cuda/sim/warp.h"

namespace gridmark::sim {

/// The offset of a texel outside the texture, which reads as the border colour.
constexpr s64 kBorderTexel = -1;
constexpr u32 kWholeWeight = 256;

/// One texel that a fetch reads, by its byte offset in the region, and its weight in the result.
struct Tap {
  s64 offset = kBorderTexel;
  u32 weight = 0;  ///< in 256ths
};

using Coordinates = std::array<float, 3>;
using Channels = std::array<u32, 4>;

Tap nearest_tap(const Texture& texture, const Coordinates& at);
/// For tex1Dfetch, which ignores address modes.
Tap indexed_tap(const Texture& texture, s64 index);
/// The eight texels that linear filtering blends. In the index of a tap, bit 0 is x, bit 1 is y and bit 2 is z.
std::array<Tap, 8> filter_taps(const Texture& texture, const Coordinates& at);

/// A texel, or the border colour, as the bits of the four registers that an unfiltered fetch fills.
Channels texel_channels(const Texture& texture, const std::byte* texel);
Channels border_channels(const Texture& texture);

/// The live object behind a handle; otherwise reports the lanes and returns null.
const Texture* find_texture(const Warp& warp, Handle handle, Mask lanes, int line);

}  // namespace gridmark::sim
