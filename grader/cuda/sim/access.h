// Turns the 32 addresses of a warp into checked accesses. A warp that stays inside one region, the usual case, is
// handled here in a few vector operations. Faults and accesses to several regions go lane by lane in access.cpp.
#pragma once

#include <functional>

#include "cuda/sim/warp.h"

namespace gridmark::sim {

constexpr std::size_t kWidestAccess = 32;

inline bool reaches(Reach reach, const Region& region) {
  switch (reach) {
    case Reach::global: return region.space == ptx::Space::global || region.space == ptx::Space::constant;
    case Reach::shared: return region.space == ptx::Space::shared;
    case Reach::local: return region.space == ptx::Space::local;
    default: return true;
  }
}

inline bool permits(const Region& region, const Request& request) {
  return !region.freed && reaches(request.reach, region) && !(request.writes && region.space == ptx::Space::constant);
}

/// Turns a local variable's offsets into those of each thread's own copy.
inline void spread_over_threads(Access& access) {
  const u32 size = access.region->size, first = first_lane(access.lanes), thread = access.warp->thread(0);
  const Mask lanes = access.lanes;
  for (u32 lane = 0; lane < kLanes; ++lane)
    access.offsets[lane] += (thread + (has_lane(lanes, lane) ? lane : first)) * size;
  const bool in_a_row = access.pattern == Pattern::uniform && size == access.width && lanes == kAllLanes;
  access.pattern = in_a_row ? Pattern::contiguous : Pattern::scattered;
  access.span = {thread * size, (thread + kLanes) * size};
}

/// Sets the span of a scattered access. False if its lanes are not all aligned alike.
inline bool measure_scattered(Access& access) {
  const u32 first = access.offsets[0];
  u32 any = 0, lowest = ~u32{0}, highest = 0;
  for (const u32 offset : access.offsets) {
    any |= offset ^ first;
    lowest = offset < lowest ? offset : lowest;
    highest = offset > highest ? offset : highest;
  }
  access.span = {lowest, highest + access.width};
  return (any & (access.width - 1)) == 0;
}

/// For each stride from 0 to the widest access, how far each lane's address is from lane 0's.
template <class A>
alignas(64) inline constexpr auto kLaneDistances = [] {
  std::array<Lanes<A>, kWidestAccess + 1> distances{};
  for (std::size_t stride = 0; stride < distances.size(); ++stride) {
    for (unsigned lane = 0; lane < kLanes; ++lane) distances[stride][lane] = stride * lane;
  }
  return distances;
}();

/// Sets the offsets, pattern and span if all 32 lanes have one address, or each follows the one before. Lane 0 is at
/// `lead`, and the other offsets follow from that, so this needs only one comparison for each lane.
template <class A>
bool measure_whole_warp(const A* __restrict addresses, u32 lead, Access& __restrict access) {
  const A first = addresses[0];
  const u32 width = access.width, stride = addresses[kLanes - 1] == first ? 0 : width;
  if (addresses[kLanes - 1] - first != (kLanes - 1) * stride) return false;
  A strays = 0;
  for (unsigned lane = 0; lane < kLanes; ++lane) strays |= (addresses[lane] - first) ^ kLaneDistances<A>[stride][lane];
  if (strays != 0) return false;
  for (unsigned lane = 0; lane < kLanes; ++lane) access.offsets[lane] = lead + kLaneDistances<u32>[stride][lane];
  access.pattern = stride == 0 ? Pattern::uniform : Pattern::contiguous;
  access.span = {lead, lead + (kLanes - 1) * stride + width};
  return true;
}

/// The same for any lanes and addresses, to which adding `shift` gives offsets. False if the lanes are not all aligned
/// alike, or one is 4 GB or more from the region's start.
template <class A>
bool measure_lanes(const A* __restrict addresses, A shift, Access& __restrict access) {
  const Mask lanes = access.lanes;
  const u32 width = access.width, first = first_lane(lanes);
  const u32 lead = static_cast<u32>(addresses[first] + shift), origin = lead - first * width;
  u32 far = 0, differs = 0, strays = 0;
  for (u32 lane = 0; lane < kLanes; ++lane) {
    const A wide = addresses[lane] + shift;
    const u32 active = has_lane(lanes, lane) ? ~u32{0} : 0;
    const u32 difference = (static_cast<u32>(wide) ^ lead) & active;
    access.offsets[lane] = lead ^ difference;
    if constexpr (sizeof(A) == 8) far |= static_cast<u32>(wide >> 32) & active;
    differs |= difference;
    strays |= (static_cast<u32>(wide) ^ (origin + lane * width)) & active;
  }
  if (far != 0) return false;
  if (differs == 0) {
    access.pattern = Pattern::uniform;
    access.span = {lead, lead + width};
  } else if (strays == 0 && lanes >> first == low_bits(access.lane_count)) {
    access.pattern = Pattern::contiguous;
    access.span = {lead, lead + access.lane_count * width};
  } else {
    access.pattern = Pattern::scattered;
    return measure_scattered(access);
  }
  return true;
}

/// Fills in `access` and returns true if `addresses[lane] + displacement` is a valid access to one region for each of
/// `lanes`, which take the place of the request's own. Addresses of 32 bits point into shared memory. An access that is
/// wider than its array's alignment is refused, unless `kAlignmentIsJudged` says that the caller has seen to that.
template <class A, bool kAlignmentIsJudged = false>
bool resolve_together(const Warp& warp, const A* __restrict addresses, u64 displacement, const Request& request,
                      Mask lanes, Access& __restrict access) {
  const A lead_address = addresses[first_lane(lanes)] + static_cast<A>(displacement);
  Region* region = sizeof(A) == 4 ? warp.launch->find_shared(lead_address) : warp.launch->find(lead_address);
  if (region == nullptr || !permits(*region, request)) return false;
  const A lead = lead_address - static_cast<A>(region->base);
  if (lead >= region->size) return false;
  if (!kAlignmentIsJudged && ((lead | region->placement.alignment) & (request.width - 1)) != 0) return false;

  static_cast<Request&>(access) = request;
  access.lanes = lanes;
  access.region = region;
  access.warp = &warp;
  access.stored = nullptr;
  access.lane_count = std::popcount(lanes);
  if (!(lanes == kAllLanes && measure_whole_warp(addresses, static_cast<u32>(lead), access)) &&
      !measure_lanes(addresses, static_cast<A>(displacement - region->base), access)) {
    return false;
  }
  // An end that is not past the beginning has wrapped around.
  if (access.span.end > region->size || access.span.end <= access.span.begin) return false;
  if (region->space == ptx::Space::local) spread_over_threads(access);
  return true;
}

inline void show_to_observers(const Access& access) {
  const Machine& machine = access.warp->machine();
  if (machine.pager != nullptr) machine.pager->on_access(access);
  const ptx::Space space = access.region->space;
  if (space != ptx::Space::global && space != ptx::Space::shared) return;
  if (space == ptx::Space::shared && !access.writes && access.role == Role::plain) {
    for (Observer* observer : machine.observers) {
      if (observer->interest().shared_reads != SharedReads::none) observer->on_access(access);
    }
    return;
  }
  for (Observer* observer : machine.observers) {
    if (observer->interest().other_accesses) observer->on_access(access);
  }
}

/// Whether every byte of the access holds a value. `T` is the type of one element of the access, and `shift` is added
/// to its offsets, here and in `gather`.
template <class T>
bool all_written(const Access& access, u32 shift = 0) {
  const Region& region = *access.region;
  if (region.unwritten == 0) return true;
  using Flags = std::make_unsigned_t<T>;
  constexpr auto kWritten = static_cast<Flags>(0x0101010101010101);
  Flags all = kWritten;
  if (access.pattern != Pattern::scattered) {
    const u8* written = region.written.data() + (access.span.begin + shift);
    const std::size_t count = (access.span.end - access.span.begin) / sizeof(T);
    for (std::size_t i = 0; i < count; ++i) all &= read_as<Flags>(written + i * sizeof(T));
    return all == kWritten;
  }
  for (u32 part = 0; part < access.width; part += sizeof(T)) {
    const u8* written = region.written.data() + part;
    for (unsigned lane = 0; lane < kLanes; ++lane) all &= read_as<Flags>(written + (access.offsets[lane] + shift));
  }
  return all == kWritten;
}

/// Loads one element of each lane's access straight into the register at `slot`.
template <class T>
void gather(const Warp& warp, const Access& access, std::size_t element, u32 slot, u32 shift = 0) {
  const std::byte* bytes = access.region->bytes.data() + element * sizeof(T);
  if (sizeof(T) >= 4 && access.pattern == Pattern::contiguous && access.width == sizeof(T) &&
      access.lanes == kAllLanes) {
    return warp.set_lanes<Stored<T>>(slot, bytes + (access.span.begin + shift), kAllLanes);
  }
  Lanes<Stored<T>> values;
  if (access.pattern == Pattern::uniform) {
    const Stored<T> value = to_bits(read_as<T>(bytes + (access.span.begin + shift)));
    for (unsigned lane = 0; lane < kLanes; ++lane) values[lane] = value;
    return warp.set_lanes(slot, values, access.lanes);
  }
  for (unsigned lane = 0; lane < kLanes; ++lane)
    values[lane] = to_bits(read_as<T>(bytes + (access.offsets[lane] + shift)));
  warp.set_lanes(slot, values, access.lanes);
}

/// Reports the lanes whose generic address is invalid, and calls `use` for each region that the others touch.
void resolve_apart(const Warp& warp, const Lanes<Address>& addresses, Request request,
                   const std::function<void(Access&)>& use);

void report_unwritten(const Access& access, Mask lanes);

/// Shows the access to the observers, then writes. If lanes share an address, the highest lane's value stays.
void write_lanes(Access& access, const std::byte* data);

/// These accept any addresses. `data` has `width` bytes for each lane. A lane that faults is reported, and reads poison
/// or writes nothing. Bytes without a value read as poison, and are reported unless they are only copied.
void load_lanes(const Warp& warp, const Lanes<Address>& addresses, const Request& request, std::byte* data);
void store_lanes(const Warp& warp, const Lanes<Address>& addresses, const Request& request, const std::byte* data);

struct AddressOperand {
  Value base;
  u64 displacement = 0;

  Lanes<Address> generic(const Warp& warp) const;
};

}  // namespace gridmark::sim
