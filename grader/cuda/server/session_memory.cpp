// The part of the Session that allocates and frees device memory.
#include <algorithm>

#include "cuda/server/session.h"

namespace gridmark {

using Queued = LifetimeChecker::Queued;

Address Session::allocate(const call::Allocate& allocation, const Message& message) {
  const Address address = resources_.create(allocation);
  record_wait_before_reuse(Queued::no);
  lifetimes_.allocated({address, allocation.bytes}, Queued::no, message);
  return address;
}

Address Session::allocate(const call::AllocateAsync& allocation, const Message& message) {
  queue_in_stream(allocation.stream);
  const Address address = resources_.create(call::Allocate{allocation.bytes});
  record_wait_before_reuse(Queued::yes);
  lifetimes_.allocated({address, allocation.bytes}, Queued::yes, message);
  return address;
}

Handle Session::allocate(const call::AllocateArray& array, const Message& message) {
  const Handle handle = resources_.create(array);
  lifetimes_.allocated_array(handle, array_bytes(array), message);
  return handle;
}

void Session::free(const call::Free& allocation, const Message& message) {
  // CUDA's documentation says that cudaFree does not wait if the memory is from cudaMallocAsync.
  if (!lifetimes_.is_stream_ordered(allocation.address)) submit(call::Synchronize{call::Scope::device, 0});
  release(allocation.address, Queued::no, message);
}

void Session::free(const call::FreeAsync& allocation, const Message& message) {
  queue_in_stream(allocation.stream);
  release(allocation.address, Queued::yes, message);
  queued_frees_[allocation.stream] = order_.current();
}

void Session::free(const call::FreeArray& array, const Message& /*message*/) {
  submit(call::Synchronize{call::Scope::device, 0});
  resources_.release(array);
  lifetimes_.freed_array(array.array);
}

void Session::release(Address allocation, Queued queued, const Message& message) {
  if (!resources_.is_lent(allocation)) {
    resources_.release(call::Free{allocation});
    mirrors_.freed(allocation);
    return lifetimes_.freed(allocation, queued, message);
  }
  // A real cudaFree would succeed, and the caller would fail later. Here the array stays, so that it can still be read.
  log_.add({FindingKind::api_error, SeverityRule::error_if_wrong, options_.locate(message.header.stack), 0, "cudaFree"},
           1, [] {
             return Wording{"cudaFree is given one of the caller's arrays",
                            "free only what you allocated; after swapping pointers, check which is which"};
           });
}

void Session::change_graph_memory(const call::ChangeGraphMemory& memory, const Message& message) {
  using enum call::GraphMemoryChange;
  if (memory.change == reserve) return lifetimes_.reserved_for_graph(memory.address);
  if (memory.change != free_now) queue_in_stream(memory.stream);
  if (memory.change != allocate)
    return lifetimes_.freed_graph_memory(memory.address, memory.change == free_now ? Queued::no : Queued::yes, message);
  if (lifetimes_.allocated_by_graph(memory.address, message)) device_.count_as_unwritten(memory.address);
}

/// Frees all memory, and gives the module's variables their first values. Those that hold addresses are left as they
/// are.
void Session::reset(const Message& message) {
  submit(call::Synchronize{call::Scope::device, 0});
  for (const MemoryRange& memory : lifetimes_.unfreed()) {
    if (resources_.is_array(memory.base)) {
      free(call::FreeArray{memory.base}, message);
    } else {
      release(memory.base, Queued::no, message);
    }
  }
  for (const ptx::Variable& variable : module_.variables) {
    const bool is_on_device = is_one_of(variable.space, {ptx::Space::global, ptx::Space::constant});
    if (!is_on_device || variable.bytes == 0 || !variable.relocations.empty()) continue;
    const Address address = device_.variable(variable.name);
    device_.submit(call::Fill{address, variable.bytes, variable.bytes, 1, 0, 0}, {});
    if (!variable.initial.empty()) device_.upload(address, std::as_bytes(std::span(variable.initial)));
  }
  submit(call::Synchronize{call::Scope::device, 0});
}

/// Makes a stream-ordered allocation or free the current operation.
void Session::queue_in_stream(Handle stream) {
  resources_.check_stream(stream);
  order_.begin_operation(stream);
  if (stream != 0 || !order_.has_streams()) return;
  // Like anything on the default stream, it orders the blocking streams. Recording an event does that on the device.
  if (!own_event_) own_event_ = device_.create(call::CreateEvent{});
  const call::RecordEvent record{*own_event_, 0};
  device_.submit(record, {});
  recording_.add(record, {});
}

/// A device may hand out memory again that a stream-ordered free gave back. Unless the allocation follows every such
/// free, a replay must wait here, or the old and the new users could run at once. The checks do not see this wait.
void Session::record_wait_before_reuse(Queued allocation) {
  std::erase_if(queued_frees_, [&](const auto& free) { return order_.is_awaited(free.second); });
  const bool follows_all = std::ranges::all_of(queued_frees_, [&](const auto& free) {
    return allocation == Queued::yes && order_.precedes_current(free.second);
  });
  if (follows_all) return;
  recording_.add(call::Synchronize{call::Scope::device, 0}, {});
  queued_frees_.clear();
}

}  // namespace gridmark
