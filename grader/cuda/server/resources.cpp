#include "cuda/server/resources.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "cuda/server/call_rules.h"
#include "support/errors.h"
#include "support/overloaded.h"

namespace gridmark {
namespace {

using Wide = unsigned __int128;

/// The limit on the allocations, textures, streams and events that one run makes, freed or not.
constexpr std::uint64_t kMostObjects = 100000;
constexpr std::uint64_t kLargestExtent = std::uint64_t{1} << 40;

/// The entry of the last range that starts at or before `address`, or the end.
template <class Ranges>
auto range_before(const Ranges& ranges, Address address) {
  const auto after = ranges.upper_bound(address);
  return after == ranges.begin() ? ranges.end() : std::prev(after);
}

}  // namespace

void Resources::lend(MemoryRange range) {
  if (range.bytes != 0) allocations_[range.base] = {range.bytes, false};
}

void Resources::count_object() {
  if (++created_ <= kMostObjects) return;
  throw Stopped(
      FindingKind::resource_limit, 0,
      {fmt::format("it made more than {} allocations, textures, streams and events in one case", kMostObjects),
       "make them once, before the loop"});
}

void Resources::reserve(std::uint64_t bytes) {
  count_object();
  if (bytes > (limit_mb_ << 20) - live_bytes_) {
    passed_limit_ = true;
    throw Refusal(CudaError::memory_allocation,
                  fmt::format("{} more bytes would pass the limit of {} MB of device memory", bytes, limit_mb_),
                  "check the size for overflow or a negative value, and free what is no longer needed");
  }
  live_bytes_ += bytes;
}

Address Resources::create(const call::Allocate& allocation) {
  if (allocation.bytes == 0) return 0;
  reserve(allocation.bytes);
  const Address address =
      device_.allocate(allocation.bytes, {.name = fmt::format("allocation #{}", ++allocation_count_),
                                          .pitch = allocation.pitch,
                                          .slice_rows = allocation.slice_rows});
  allocations_[address] = {allocation.bytes, true, address};
  return address;
}

Address Resources::create(const call::AllocateMirrored& allocation) {
  const bool pinned = allocation.kind != call::MirrorKind::managed;
  if (allocation.bytes == 0 || (pinned && allocation.bytes > (limit_mb_ << 20) - live_pinned_bytes_)) return 0;
  pinned ? count_object() : reserve(allocation.bytes);
  const auto [block, address] =
      device_.allocate_mirrored(allocation.bytes, {pinned ? fmt::format("pinned allocation #{}", ++pinned_count_)
                                                          : fmt::format("allocation #{}", ++allocation_count_)});
  if (address == 0) {
    if (!pinned) throw Unsupported("a managed allocation this large, after so many allocations");
    device_.free(block);
    return 0;
  }
  live_pinned_bytes_ += pinned ? allocation.bytes : 0;
  allocations_[address] = {allocation.bytes, true, block, pinned};
  return address;
}

Handle Resources::create(const call::AllocateArray& array) {
  check_array(array);
  reserve(array_bytes(array));
  return arrays_.emplace(device_.create(array), array).first->first;
}

Handle Resources::create(call::CreateTexture texture) {
  const bool on_array = texture.resource == call::Resource::array;
  if (on_array) texture.format = array_of(texture.address).format;
  check_texture(texture, texture.format);
  if (!on_array) room_at(texture.address, "its memory");
  if (texture.resource == call::Resource::linear) texture.texels.height = 0;
  texture.texels.depth = 0;
  return keep(call::Object::texture, texture);
}

Handle Resources::create(const call::CreateSurface& surface) {
  array_of(surface.array);
  return keep(call::Object::surface, surface);
}

void Resources::release(const call::Free& allocation) {
  if (allocation.address == 0) return;
  const auto found = allocations_.find(allocation.address);
  if (found == allocations_.end() || !found->second.owned) {
    throw Refusal(CudaError::invalid_value, "the pointer did not come from cudaMalloc, or is freed already",
                  "free each allocation once, by the pointer that it came with");
  }
  (found->second.pinned ? live_pinned_bytes_ : live_bytes_) -= found->second.bytes;
  device_.free(found->second.block);
  allocations_.erase(found);
}

void Resources::release(const call::FreeArray& array) {
  if (array.array == 0) return;
  live_bytes_ -= array_bytes(array_of(array.array));
  arrays_.erase(array.array);
  device_.free_array(array.array);
}

void Resources::release(const call::Destroy& object) {
  if (object.handle == 0 && object.object <= call::Object::surface) return;
  if (objects_.erase({object.object, object.handle}) == 0) {
    throw Refusal(
        object.object <= call::Object::surface ? CudaError::invalid_value : CudaError::invalid_resource_handle,
        "the object was never created, or is destroyed already");
  }
  device_.destroy(object);
}

void Resources::pin(MemoryRange range) {
  count_object();
  pinned_[range.base] = range.bytes;
  if (range.bytes == 0) pinned_.erase(range.base);
}

bool Resources::points_into_pinned(std::span<const std::byte> data) const {
  for (std::size_t at = 0; at + sizeof(Address) <= data.size() && !pinned_.empty(); at += sizeof(Address)) {
    Address word = 0;
    std::memcpy(&word, &data[at], sizeof word);
    const auto range = range_before(pinned_, word);
    if (range != pinned_.end() && word - range->first < range->second) return true;
  }
  return false;
}

std::uint64_t Resources::pinned_bytes(Address allocation) const {
  const auto found = allocations_.find(allocation);
  if (found == allocations_.end() || !found->second.pinned)
    throw Refusal(CudaError::invalid_value, "the memory is not pinned");
  return found->second.bytes;
}

bool Resources::holds(Address address) const {
  const auto range = range_before(allocations_, address);
  return range != allocations_.end() && address - range->first < range->second.bytes;
}

std::uint64_t Resources::room_at(Address address, const char* what) const {
  if (!holds(address)) {
    throw Refusal(CudaError::invalid_value, fmt::format("{} is not in any live device allocation", what),
                  "check that the pointer is device memory, and not freed");
  }
  const auto range = range_before(allocations_, address);
  return range->second.bytes - (address - range->first);
}

const call::AllocateArray& Resources::array_of(Handle handle) const {
  const auto found = arrays_.find(handle);
  if (found == arrays_.end()) {
    throw Refusal(CudaError::invalid_resource_handle, "there is no such CUDA array",
                  "check that the array was allocated and not freed, and that the resource type is set");
  }
  return found->second;
}

void Resources::check_object(call::Object object, Handle handle) const {
  if ((object == call::Object::stream && handle == 0) || objects_.contains({object, handle})) return;
  throw Refusal(CudaError::invalid_resource_handle, fmt::format("the {} was never created, or is destroyed",
                                                                object == call::Object::stream ? "stream" : "event"));
}

void Resources::check_end(const call::CopyEnd& end, const Extent& bytes, const char* what) const {
  if (std::max({bytes.width, bytes.height, bytes.depth, end.pitch, end.rows_per_slice}) > kLargestExtent ||
      std::min({bytes.width, bytes.height, bytes.depth}) == 0 || end.place > call::Place::array) {
    throw Refusal(CudaError::invalid_value, "its size is impossible",
                  "check the size for overflow or a negative value");
  }
  if (end.place == call::Place::array) {
    const call::AllocateArray& array = array_of(end.address);
    if (Wide{end.origin.width} + bytes.width > Wide{array.texels.width} * array.format.bytes() ||
        Wide{end.origin.height} + bytes.height > std::max<std::uint64_t>(array.texels.height, 1) ||
        Wide{end.origin.depth} + bytes.depth > std::max<std::uint64_t>(array.texels.depth, 1) ||
        (end.origin.width | bytes.width) % array.format.bytes() != 0) {
      throw Refusal(CudaError::invalid_value, fmt::format("it does not fit the texels of {}", what),
                    "a 2D copy's width counts bytes, and an array's width counts texels");
    }
  } else if (end.place == call::Place::device) {
    if (bytes.width > end.pitch || (bytes.depth > 1 && bytes.height > end.rows_per_slice)) {
      throw Refusal(CudaError::invalid_value, "a row is wider than its pitch, or a slice taller than its rows",
                    "both width and pitch count bytes");
    }
    const Wide needed = (Wide{bytes.depth - 1} * end.rows_per_slice + bytes.height - 1) * end.pitch + bytes.width;
    const std::uint64_t room = room_at(end.address, what);
    if (needed > room) {
      throw Refusal(CudaError::invalid_value,
                    fmt::format("it spans {} bytes, and {} has {}", static_cast<std::uint64_t>(needed), what, room),
                    "compare its size in bytes with the allocation's");
    }
  }
}

void Resources::check(const Command& command) const {
  using call::Object;
  std::visit(Overloaded{[&](const call::Copy& copy) {
                          check_object(Object::stream, copy.stream);
                          check_end(copy.to, copy.bytes, "its target");
                          check_end(copy.from, copy.bytes, "its source");
                        },
                        [&](const call::Fill& fill) {
                          check_object(Object::stream, fill.stream);
                          check_end({call::Place::device, fill.address, fill.pitch, 0, {}},
                                    {fill.width, fill.height, 1}, "its target");
                        },
                        [&](const call::Launch& launch) { check_object(Object::stream, launch.stream); },
                        [&](const call::Synchronize& wait) {
                          if (wait.scope > call::Scope::event)
                            throw Refusal(CudaError::invalid_value, "there is no such thing to wait for");
                          if (wait.scope != call::Scope::device)
                            check_object(wait.scope == call::Scope::stream ? Object::stream : Object::event,
                                         wait.handle);
                        },
                        [&](const auto& event_and_stream) {
                          check_object(Object::event, event_and_stream.event);
                          check_object(Object::stream, event_and_stream.stream);
                        }},
             command);
}

}  // namespace gridmark
