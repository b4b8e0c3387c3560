// What the harness's kernels and their launcher agree on.
#pragma once

#include <cstdint>

#include "lab/random_values.h"

namespace gridmark::gpu {

constexpr unsigned kHarnessBlockThreads = 256;
/// Each thread of a peak kernel does this many multiply-adds in a turn.
constexpr int kFmasPerTurn = 256;

/// Values on the card: those that lie at `stored` or, if that is 0, random ones.
struct CardValues {
  RandomArray random;  ///< has the type and the count in either case
  std::uint64_t stored = 0;
};

/// The pick of a stretch of an array that has no suspect. Any other pick holds an index in its low 32 bits.
constexpr unsigned long long kNoSuspect = ~0ULL;

/// Shared by the host and the kernels, in host memory that the card can reach.
struct Mailbox {
  std::uint64_t opened_gates = 0;
  std::uint64_t lost_ns = 0;
};

/// The sums of a comparison, in the types that CUDA's atomics take.
struct Tally {
  unsigned long long wrong = 0, first_index = ~0ULL;
  double sum_of_squares = 0;
};

}  // namespace gridmark::gpu
