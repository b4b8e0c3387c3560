#pragma once

#include <map>
#include <set>

#include "cuda/server/device.h"

namespace gridmark {

/// The memory and objects that a program holds. Each function checks its call as the CUDA runtime would, throws
/// Refusal if that fails, and otherwise passes it to the device.
class Resources {
 public:
  Resources(Device& device, std::uint64_t memory_limit_mb) : device_(device), limit_mb_(memory_limit_mb) {}

  /// Adds memory that the program may use but does not own: the entry function's arrays, and device variables.
  void lend(MemoryRange range);

  Address create(const call::Allocate& allocation);
  Address create(const call::AllocateMirrored& allocation);
  Handle create(const call::AllocateArray& array);
  Handle create(call::CreateTexture texture);
  Handle create(const call::CreateSurface& surface);
  Handle create(const call::CreateStream& stream) { return keep(call::Object::stream, stream); }
  Handle create(const call::CreateEvent& event) { return keep(call::Object::event, event); }
  void release(const call::Free& allocation);
  void release(const call::FreeArray& array);
  void release(const call::Destroy& object);
  void pin(MemoryRange range);

  void check(const Command& command) const;
  void check_stream(Handle stream) const { check_object(call::Object::stream, stream); }
  bool has_stream(Handle stream) const { return stream == 0 || objects_.contains({call::Object::stream, stream}); }
  bool is_lent(Address address) const { return allocations_.contains(address) && !allocations_.at(address).owned; }
  bool is_array(Handle handle) const { return arrays_.contains(handle); }
  bool holds(Address address) const;
  /// Whether any aligned word of `data` is the host's address of such memory.
  bool points_into_pinned(std::span<const std::byte> data) const;
  /// The size of the memory that was set aside at this address for pinned memory.
  std::uint64_t pinned_bytes(Address allocation) const;
  bool passed_memory_limit() const { return passed_limit_; }

 private:
  struct Allocation {
    std::uint64_t bytes;
    bool owned;
    Address block = 0;    ///< as the device knows it
    bool pinned = false;  ///< it stands for host memory, so it does not count towards the limit
  };

  template <class Create>
  Handle keep(call::Object object, const Create& call) {
    count_object();
    return objects_.emplace(object, device_.create(call)).first->second;
  }
  void count_object();
  void reserve(std::uint64_t bytes);
  /// How many bytes there are from `address` to the end of its allocation.
  std::uint64_t room_at(Address address, const char* what) const;
  const call::AllocateArray& array_of(Handle handle) const;
  void check_object(call::Object object, Handle handle) const;
  void check_end(const call::CopyEnd& end, const Extent& bytes, const char* what) const;

  Device& device_;
  std::uint64_t limit_mb_;
  std::uint64_t live_bytes_ = 0, created_ = 0, allocation_count_ = 0;
  std::uint64_t live_pinned_bytes_ = 0, pinned_count_ = 0;
  bool passed_limit_ = false;
  std::map<Address, Allocation> allocations_;
  std::map<Handle, call::AllocateArray> arrays_;
  std::set<std::pair<call::Object, Handle>> objects_;
  std::map<Address, std::uint64_t> pinned_;
};

}  // namespace gridmark
