// The random inputs, as a function of seed and position, so that the host and the GPU make the same ones.
//
// Values lie evenly in (-1, 1) and are never 0. Among 2^24 consecutive positions no two are equal, so a value that
// lands in the wrong place cannot be right by chance.
#pragma once

#include <cstdint>

#ifdef __CUDACC__
#define GRIDMARK_ANYWHERE __host__ __device__ inline
#else
#define GRIDMARK_ANYWHERE inline
#endif

namespace gridmark {

GRIDMARK_ANYWHERE std::uint64_t mix_bits(std::uint64_t x) {
  x = (x ^ (x >> 31)) * 0xd6e8feb86659fd93;
  x = (x ^ (x >> 32)) * 0xd6e8feb86659fd93;
  return x ^ (x >> 29);
}

/// 24 bits. Each step of the loop is a bijection.
GRIDMARK_ANYWHERE std::uint32_t random_rank(std::uint64_t seed, std::uint64_t position) {
  const std::uint64_t key = mix_bits(mix_bits(seed) + (position >> 24));
  auto rank = static_cast<std::uint32_t>(position);
  for (int round = 0; round < 4; ++round) {
    rank = ((rank + static_cast<std::uint32_t>(key >> (13 * round))) * 0x9e3779b1U) & 0xffffff;
    rank ^= rank >> 12;
  }
  return rank;
}

GRIDMARK_ANYWHERE float random_float(std::uint64_t seed, std::uint64_t position) {
  return static_cast<float>(2 * static_cast<std::int32_t>(random_rank(seed, position)) + 1 - (1 << 24)) * 0x1p-24F;
}

/// Has bits beyond a float's, so that passing through one shows.
GRIDMARK_ANYWHERE double random_double(std::uint64_t seed, std::uint64_t position) {
  return random_float(seed, position) + static_cast<double>(mix_bits(seed ^ position) >> 36) * 0x1p-53;
}

/// Even, so that it is never the poison.
GRIDMARK_ANYWHERE std::int32_t random_int(std::uint64_t seed, std::uint64_t position) {
  return static_cast<std::int32_t>(random_rank(seed, position) << 8 | (mix_bits(seed ^ position) & 0xfe));
}

}  // namespace gridmark
