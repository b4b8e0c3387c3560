// The random inputs are a function of seed and position, so that the host and the GPU make the same ones. `repro`
// exports this header too; see element_type.h.
//
// Unless a lab asks for others, floating-point values lie evenly in (-1, 1) and are never 0. Among 2^24 consecutive
// positions no two are equal, so a value that lands in the wrong place cannot be right by chance.
#pragma once

#include <cstdint>

#include "lab/element_type.h"

namespace gridmark {

GRIDMARK_HOST_DEVICE std::uint64_t mix_bits(std::uint64_t x) {
  x = (x ^ (x >> 31)) * 0xd6e8feb86659fd93;
  x = (x ^ (x >> 32)) * 0xd6e8feb86659fd93;
  return x ^ (x >> 29);
}

/// A 24-bit number. Each step of the loop is a bijection, so positions that differ only in their low 24 bits get
/// different ranks.
GRIDMARK_HOST_DEVICE std::uint32_t random_rank(std::uint64_t seed, std::uint64_t position) {
  const std::uint64_t key = mix_bits(mix_bits(seed) + (position >> 24));
  auto rank = static_cast<std::uint32_t>(position);
  for (int round = 0; round < 4; ++round) {
    rank = ((rank + static_cast<std::uint32_t>(key >> (13 * round))) * 0x9e3779b1U) & 0xffffff;
    rank ^= rank >> 12;
  }
  return rank;
}

GRIDMARK_HOST_DEVICE float random_float(std::uint64_t seed, std::uint64_t position) {
  return static_cast<float>(2 * static_cast<std::int32_t>(random_rank(seed, position)) + 1 - (1 << 24)) * 0x1p-24F;
}

/// The value has more significant bits than a float holds, so that code which rounds it to float is caught.
GRIDMARK_HOST_DEVICE double random_double(std::uint64_t seed, std::uint64_t position) {
  return random_float(seed, position) + static_cast<double>(mix_bits(seed ^ position) >> 36) * 0x1p-53;
}

/// The value is even, so it never equals the poison, which is -1.
GRIDMARK_HOST_DEVICE std::int32_t random_int(std::uint64_t seed, std::uint64_t position) {
  return static_cast<std::int32_t>(random_rank(seed, position) << 8 | (mix_bits(seed ^ position) & 0xfe));
}

/// How an array's values lie within their range.
enum class Distribution : std::uint8_t {
  standard,  ///< as above; integers come from the whole range of their type
  uniform,
  normal,  ///< about the middle, with a standard deviation of a twelfth of the range
  skewed,  ///< a share of the elements have one value, and the others are uniform
  sorted,  ///< ascending
};

/// The part of the sequence of random values that one array starts with.
struct RandomArray {
  ElementType type{};
  std::uint64_t seed = 0, first_position = 0, count = 0;
  Distribution distribution = Distribution::standard;
  double low = 0, high = 0;  ///< integers can take both of these
  double common_share = 0;

  /// `T` is the C++ type of `type`.
  template <class T>
  GRIDMARK_HOST_DEVICE T at(std::uint64_t index) const {
    const std::uint64_t position = first_position + index;
    if (distribution != Distribution::standard) {
      // The fma is spelt out, so that no compiler can round in another way.
      if constexpr (std::is_integral_v<T>) {
        return element_from<T>(fmin(low + floor(fraction_at(index) * (high - low + 1)), high));
      } else {
        return static_cast<T>(fma(fraction_at(index), high - low, low));
      }
    }
    if constexpr (std::is_same_v<T, std::int32_t>) {
      return random_int(seed, position);
    } else if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(bits(position, 0));
    } else if constexpr (std::is_same_v<T, double>) {
      return random_double(seed, position);
    } else {
      return static_cast<T>(random_float(seed, position));
    }
  }

 private:
  GRIDMARK_HOST_DEVICE std::uint64_t bits(std::uint64_t position, unsigned draw) const {
    return mix_bits(mix_bits(seed) + (4 * position + draw) * 0x9e3779b97f4a7c15);
  }
  GRIDMARK_HOST_DEVICE double fraction(std::uint64_t position, unsigned draw) const {
    return static_cast<double>(bits(position, draw) >> 11) * 0x1p-53;
  }

  /// Where an element lies in the range, from 0 up to 1.
  GRIDMARK_HOST_DEVICE double fraction_at(std::uint64_t index) const {
    const std::uint64_t position = first_position + index;
    if (distribution == Distribution::skewed && fraction(position, 1) < common_share)
      return fraction(first_position, 2);
    if (distribution == Distribution::sorted)
      return (static_cast<double>(index) + fraction(position, 0)) / static_cast<double>(count);
    if (distribution != Distribution::normal) return fraction(position, 0);
    std::uint64_t sum = 0;
    for (unsigned term = 0; term < 12; ++term) sum += bits(position, term / 4) >> (term % 4 * 16) & 0xffff;
    return static_cast<double>(sum + 6) / (12 << 16);
  }
};

}  // namespace gridmark
