#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>

namespace gridmark {

using Rgb = std::array<std::uint8_t, 3>;
using Palette = std::array<Rgb, 256>;

/// A PNG image as a `data:` address. `pixels` are indices into the palette, row by row.
std::string png_address(std::span<const std::uint8_t> pixels, int width, const Palette& palette);

}  // namespace gridmark
