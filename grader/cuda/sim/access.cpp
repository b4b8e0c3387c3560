#include "cuda/sim/access.h"

#include <optional>

#include "cuda/sim/discarded_reads.h"
#include "cuda/sim/unwritten_bytes.h"

namespace gridmark::sim {
namespace {

/// Whether the access is aligned within its array, and takes the array's start to be more aligned than it need be.
bool relies_on_placement(const Region* region, Address address, const Request& request) {
  return region != nullptr && request.width > region->placement.alignment && request.kind != AccessKind::texture &&
         (address - region->base) % request.width == 0;
}

std::optional<FaultKind> fault_of(const Region* region, Address address, const Request& request) {
  if (region == nullptr) return FaultKind::out_of_bounds;
  if (region->freed) return FaultKind::freed;
  if (!reaches(request.reach, *region)) return FaultKind::wrong_space;
  if (!permits(*region, request)) return FaultKind::read_only;
  if (address % request.width != 0 && !relies_on_placement(region, address, request)) return FaultKind::misaligned;
  const u64 offset = address - region->base;
  if (offset >= region->size || request.width > region->size - offset) return FaultKind::out_of_bounds;
  return std::nullopt;
}

}  // namespace

void report_unwritten(const Access& access, Mask lanes) {
  const Step& step = access.warp->launch->program.steps[access.step];
  lanes = lanes_needing_values(step, access, lanes);
  if (lanes == 0) return;
  const Region& region = *access.region;
  Lanes<Address> addresses;
  for (const unsigned lane : lanes_of(lanes)) addresses[lane] = region.base + access.offsets[lane] % region.size;
  const bool is_copied_gap = region.is_written(access.offsets[first_lane(lanes)], access.width);
  access.warp->machine().report(MemoryFault{FaultKind::unwritten, &region, addresses[first_lane(lanes)], access.warp,
                                            lanes, access.width, access.line, false, &addresses, nullptr, nullptr,
                                            access.need, step.in_library, is_copied_gap});
}

Lanes<Address> AddressOperand::generic(const Warp& warp) const {
  Lanes<Address> addresses;
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    const u64 sum = warp.get(base, lane) + displacement;
    addresses[lane] = base.width == Width::word ? kSharedWindow + static_cast<u32>(sum) : sum;
  }
  return addresses;
}

void resolve_apart(const Warp& warp, const Lanes<Address>& addresses, Request request,
                   const std::function<void(Access&)>& use) {
  Access access;
  for (Mask left = request.lanes; left != 0; left &= ~request.lanes) {
    request.lanes = left;
    if (resolve_together(warp, addresses.data(), 0, request, request.lanes, access)) return use(access);

    // Take the lanes that have the same region, and the same fault or none, as the first remaining lane.
    const Address lead = addresses[first_lane(left)];
    Region* region = warp.launch->find(lead);
    const std::optional<FaultKind> fault = fault_of(region, lead, request);
    const bool relies = relies_on_placement(region, lead, request);
    request.lanes = 0;
    for (const unsigned lane : lanes_of(left)) {
      const Address address = addresses[lane];
      if (warp.launch->find(address) == region && fault_of(region, address, request) == fault &&
          relies_on_placement(region, address, request) == relies) {
        request.lanes |= kLaneBit[lane];
      }
    }
    if (fault) {
      warp.machine().report(MemoryFault{*fault, region, lead, &warp, request.lanes, request.width, request.line,
                                        request.writes, &addresses});
      continue;
    }
    // Such an access is made all the same, so that its one fault does not bring others.
    if (relies) {
      warp.machine().report(MemoryFault{FaultKind::misaligned, region, lead, &warp, request.lanes, request.width,
                                        request.line, request.writes, &addresses, nullptr, &region->placement});
    }
    if (resolve_together<Address, true>(warp, addresses.data(), 0, request, request.lanes, access)) use(access);
  }
}

void write_lanes(Access& access, const std::byte* data) {
  access.stored = data;
  show_to_observers(access);
  for (const unsigned lane : lanes_of(access.lanes)) {
    access.region->write(access.offsets[lane], access.width, data + std::size_t{lane} * access.width);
  }
}

void load_lanes(const Warp& warp, const Lanes<Address>& addresses, const Request& request, std::byte* data) {
  std::memset(data, kPoison, std::size_t{kLanes} * request.width);
  resolve_apart(warp, addresses, request, [&](Access& access) {
    show_to_observers(access);
    read_checking_values(access, data);
  });
}

void store_lanes(const Warp& warp, const Lanes<Address>& addresses, const Request& request, const std::byte* data) {
  resolve_apart(warp, addresses, request, [&](Access& access) { write_lanes(access, data); });
}

}  // namespace gridmark::sim
