// Reading a resolved access straight into registers. `T` is the type of one element of it.
#pragma once

#include "cuda/sim/access.h"

namespace gridmark::sim {

template <class T>
bool all_written(const Access& access) {
  const Region& region = *access.region;
  if (region.unwritten == 0) return true;
  using Flags = std::make_unsigned_t<T>;
  constexpr auto kWritten = static_cast<Flags>(0x0101010101010101);
  Flags all = kWritten;
  if (access.pattern != Pattern::scattered) {
    const u8* written = region.written.data() + access.span.begin;
    const std::size_t count = (access.span.end - access.span.begin) / sizeof(T);
    for (std::size_t i = 0; i < count; ++i) all &= read_as<Flags>(written + i * sizeof(T));
    return all == kWritten;
  }
  for (u32 part = 0; part < access.width; part += sizeof(T)) {
    const u8* written = region.written.data() + part;
    for (unsigned lane = 0; lane < kLanes; ++lane) all &= read_as<Flags>(written + access.offsets[lane]);
  }
  return all == kWritten;
}

template <class T>
void gather(const Access& access, std::size_t element, u32 slot) {
  const std::byte* bytes = access.region->bytes.data() + element * sizeof(T);
  if (sizeof(T) >= 4 && access.pattern == Pattern::contiguous && access.width == sizeof(T) &&
      access.lanes == kAllLanes) {
    return access.warp->set_lanes<Stored<T>>(slot, bytes + access.span.begin, kAllLanes);
  }
  Lanes<Stored<T>> values;
  if (access.pattern == Pattern::uniform) {
    const Stored<T> value = to_bits(read_as<T>(bytes + access.span.begin));
    for (unsigned lane = 0; lane < kLanes; ++lane) values[lane] = value;
    return access.warp->set_lanes(slot, values, access.lanes);
  }
  for (unsigned lane = 0; lane < kLanes; ++lane) values[lane] = to_bits(read_as<T>(bytes + access.offsets[lane]));
  access.warp->set_lanes(slot, values, access.lanes);
}

}  // namespace gridmark::sim
