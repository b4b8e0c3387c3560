// From 32 addresses to checked accesses. The usual case, a warp that stays inside one region, is handled here in a few
// vector operations; everything else goes lane by lane in access.cpp.
#pragma once

#include <functional>

#include "sim/warp.h"

namespace gridmark::sim {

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

/// Fills in all but the offsets, and turns a local variable's offsets into those of each thread's own copy.
inline void complete(Access& access, const Warp& warp, Region* region, const Request& request, Pattern pattern) {
  static_cast<Request&>(access) = request;
  access.region = region;
  access.warp = &warp;
  access.stored = nullptr;
  access.pattern = pattern;
  if (region->space != ptx::Space::local) return;
  access.pattern = Pattern::scattered;
  const u32 first = first_lane(request.lanes);
  for (u32 lane = 0; lane < kLanes; ++lane) {
    access.offsets[lane] += warp.thread(has_lane(request.lanes, lane) ? lane : first) * region->size;
  }
}

/// True if every lane's `addresses[lane] + displacement` is a valid access to one region. 32-bit addresses are shared.
template <class A>
bool resolve_together(const Warp& warp, const A* addresses, u64 displacement, const Request& request, Access& access) {
  const A first = addresses[first_lane(request.lanes)] + static_cast<A>(displacement);
  Region* region = warp.launch->find(sizeof(A) == 4 ? kSharedWindow + first : first);
  if (region == nullptr || region->size < request.width || !permits(*region, request)) return false;

  const A shift = static_cast<A>(displacement - region->base);
  const u32 lead = static_cast<u32>(first - static_cast<A>(region->base));
  const u32 width = request.width;
  const Mask lanes = request.lanes;
  A any = 0;
  u32 highest = 0, differs = 0, strays = 0;
  for (u32 lane = 0; lane < kLanes; ++lane) {
    const A active = has_lane(lanes, lane) ? ~A{0} : A{0};
    const A wide = ((addresses[lane] + shift) & active) | (lead & ~active);
    const u32 offset = static_cast<u32>(wide);
    access.offsets[lane] = offset;
    any |= wide;
    highest = offset > highest ? offset : highest;
    differs |= offset ^ lead;
    strays |= offset ^ (lead + lane * width);
  }
  if (u64{any} >> 32 != 0 || (any & (width - 1)) != 0 || highest > region->size - width) return false;
  const bool contiguous = strays == 0 && lanes == kAllLanes;
  complete(access, warp, region, request,
           differs == 0 ? Pattern::uniform
           : contiguous ? Pattern::contiguous
                        : Pattern::scattered);
  return true;
}

/// Reports the lanes whose generic address is invalid, and calls `use` for each region that the others touch.
void resolve_apart(const Warp& warp, const Lanes<Address>& addresses, Request request,
                   const std::function<void(Access&)>& use);

void report_unwritten(const Access& access, Mask lanes);

/// Shows the access to the observers, then reads `width` bytes for each of its lanes into that lane's part of `data`.
/// Bytes that nothing wrote are reported, and read as poison.
void read_lanes(const Access& access, std::byte* data);

/// Shows the access to the observers, then writes. The highest lane wins a clash.
void write_lanes(Access& access, const std::byte* data);

/// The general forms. An invalid lane reads poison or writes nothing.
void load_lanes(const Warp& warp, const Lanes<Address>& addresses, const Request& request, std::byte* data);
void store_lanes(const Warp& warp, const Lanes<Address>& addresses, const Request& request, const std::byte* data);

/// An instruction's address operand.
struct AddressOperand {
  Value base;
  u64 displacement = 0;

  Lanes<Address> generic(const Warp& warp) const;
};

}  // namespace gridmark::sim
