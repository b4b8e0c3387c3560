#pragma once

#include <cstdint>

namespace gridmark {

/// In texels, as on every card since compute capability 6.0.
constexpr std::uint64_t kMaxTextureWidth = 131072;
constexpr std::uint64_t kMaxArrayHeight = 65536;
constexpr std::uint64_t kMaxPitchedHeight = 65000;
constexpr std::uint64_t kMaxVolumeExtent = 16384;
constexpr std::uint64_t kMaxLinearTexels = 1 << 28;
constexpr std::uint64_t kMaxTexturePitchBytes = (1 << 21) - 32;

}  // namespace gridmark
