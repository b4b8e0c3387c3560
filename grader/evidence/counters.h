#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <map>
#include <utility>

namespace gridmark {

/// One direction of global memory traffic. A request is one instruction of one warp.
struct Traffic {
  std::uint64_t requests = 0;
  std::uint64_t sectors = 0;       ///< distinct 32-byte sectors, counted for each request
  std::uint64_t bytes = 0;         ///< summed over the threads
  std::uint64_t unique_bytes = 0;  ///< the same, but threads of a request that share an address count once

  Traffic& operator+=(const Traffic& other) {
    requests += other.requests;
    sectors += other.sectors;
    bytes += other.bytes;
    unique_bytes += other.unique_bytes;
    return *this;
  }
};

/// One direction of shared memory traffic. A wavefront is one pass through the 32 banks.
struct SharedTraffic {
  std::uint64_t requests = 0;
  std::uint64_t wavefronts = 0;
  std::uint64_t conflicts = 0;  ///< wavefronts beyond the fewest that accesses of this width need
  std::uint64_t bytes = 0;

  SharedTraffic& operator+=(const SharedTraffic& other) {
    requests += other.requests;
    wavefronts += other.wavefronts;
    conflicts += other.conflicts;
    bytes += other.bytes;
    return *this;
  }
};

struct Counters {
  Traffic global_loads, global_stores;
  SharedTraffic shared_loads, shared_stores;
  std::uint64_t texture_fetches = 0;  ///< counted for each thread
  std::uint64_t texture_bytes = 0;
  std::uint64_t shuffles = 0;            ///< counted for each thread
  std::uint64_t divergent_branches = 0;  ///< counted for each warp
  std::uint64_t barriers = 0;            ///< counted for each block
  std::uint64_t launches = 0;            ///< on the kernel's first line

  // The rest are summed over the threads, and are listed in kOptionalCounts.
  std::uint64_t global_atomics = 0, shared_atomics = 0;
  /// The bytes above, each divided by the size of an element of its array.
  std::uint64_t loaded_elements = 0, fetched_elements = 0, stored_elements = 0, shared_loaded_elements = 0;
  std::uint64_t constant_elements = 0;
  std::uint64_t multiply_adds = 0;  ///< apart from those of tensor cores
  std::uint64_t tensor_multiply_adds = 0;
  std::uint64_t library_elements = 0;  ///< the loaded elements of the kernels of Thrust and CUB
  std::uint64_t host_copy_bytes = 0;   ///< between the host and the device, on line 0
  std::uint64_t overlapped_bytes = 0;  ///< those of them that can be copied beside a kernel

  Counters& operator+=(const Counters& other);
};

/// The counts that are stored only where they are not 0, with their keys.
constexpr auto kOptionalCounts = std::to_array<std::pair<const char*, std::uint64_t Counters::*>>(
    {{"global_atomics", &Counters::global_atomics},
     {"shared_atomics", &Counters::shared_atomics},
     {"loaded_elements", &Counters::loaded_elements},
     {"fetched_elements", &Counters::fetched_elements},
     {"stored_elements", &Counters::stored_elements},
     {"shared_loaded_elements", &Counters::shared_loaded_elements},
     {"constant_elements", &Counters::constant_elements},
     {"multiply_adds", &Counters::multiply_adds},
     {"tensor_multiply_adds", &Counters::tensor_multiply_adds},
     {"library_elements", &Counters::library_elements},
     {"host_copy_bytes", &Counters::host_copy_bytes},
     {"overlapped_bytes", &Counters::overlapped_bytes}});

inline Counters& Counters::operator+=(const Counters& other) {
  global_loads += other.global_loads;
  global_stores += other.global_stores;
  shared_loads += other.shared_loads;
  shared_stores += other.shared_stores;
  texture_fetches += other.texture_fetches;
  texture_bytes += other.texture_bytes;
  shuffles += other.shuffles;
  divergent_branches += other.divergent_branches;
  barriers += other.barriers;
  launches += other.launches;
  for (const auto& [key, count] : kOptionalCounts) this->*count += other.*count;
  return *this;
}

/// Each count times `factor`, rounded.
inline Counters scaled(Counters counters, double factor) {
  const auto scale = [&](auto&... counts) { ((counts = std::llround(static_cast<double>(counts) * factor)), ...); };
  for (Traffic* global : {&counters.global_loads, &counters.global_stores})
    scale(global->requests, global->sectors, global->bytes, global->unique_bytes);
  for (SharedTraffic* shared : {&counters.shared_loads, &counters.shared_stores})
    scale(shared->requests, shared->wavefronts, shared->conflicts, shared->bytes);
  scale(counters.texture_fetches, counters.texture_bytes, counters.shuffles, counters.divergent_branches,
        counters.barriers, counters.launches);
  for (const auto& [key, count] : kOptionalCounts) scale(counters.*count);
  return counters;
}

/// By a LineTable's number. Line 0 holds what has no line.
using LineCounters = std::map<int, Counters>;

inline Counters total(const LineCounters& lines) {
  Counters sum;
  for (const auto& [line, counters] : lines) sum += counters;
  return sum;
}

}  // namespace gridmark
