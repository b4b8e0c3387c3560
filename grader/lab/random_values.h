// The random inputs are a function of seed and position, so that the host and the GPU make the same ones. `repro`
// exports this header too; see elements.h.
//
// Floating-point values lie evenly in (-1, 1) and are never 0. Among 2^24 consecutive positions no two are equal, so a
// value that lands in the wrong place cannot be right by chance.
#pragma once

#include <cstdint>

#ifdef __CUDACC__
#define GRIDMARK_HOST_DEVICE __host__ __device__ inline
#else
#define GRIDMARK_HOST_DEVICE inline
#endif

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

}  // namespace gridmark
