#include "cuda/gpu/streams.h"

namespace gridmark::gpu {
namespace {

/// Above the small numbers that CUDA gives to its built-in streams.
constexpr Handle kFirstHandle = 0x100;

}  // namespace

Handle Streams::create(const call::CreateStream& stream) {
  stand_in();  // made now, so that making it is not timed
  streams_.push_back(driver_.new_stream(stream.non_blocking != 0 ? CU_STREAM_NON_BLOCKING : CU_STREAM_DEFAULT));
  return kFirstHandle + streams_.size() - 1;
}

Handle Streams::create(const call::CreateEvent& /*event*/) {
  events_.push_back(driver_.new_event(CU_EVENT_DISABLE_TIMING));
  return kFirstHandle + events_.size() - 1;
}

CUstream Streams::stream(Handle handle) const {
  return handle == 0 ? nullptr : streams_.at(handle - kFirstHandle).get();
}

CUevent Streams::event(Handle handle) const { return events_.at(handle - kFirstHandle).get(); }

Streams::StandIn& Streams::stand_in() {
  if (stand_in_) return *stand_in_;
  return stand_in_.emplace(
      StandIn{driver_.new_stream(CU_STREAM_NON_BLOCKING), driver_.new_event(CU_EVENT_DISABLE_TIMING)});
}

void Streams::order(CUstream earlier, CUstream later) {
  driver_.record_event(stand_in().link.get(), earlier);
  driver_.wait_event(later, stand_in().link.get(), 0);
}

CUstream Streams::enter(Handle handle) {
  if (forked_ && !streams_.empty()) {
    if (caught_up_.insert(handle).second) order(stand_in().stream.get(), stream(handle));
    unawaited_.insert(handle);
  }
  return stream(handle);
}

void Streams::submit(const call::Synchronize& wait) {
  if (forked_) return wait_on_device(wait);
  switch (wait.scope) {
    case call::Scope::device: return driver_.synchronize();
    case call::Scope::stream: return driver_.synchronize_stream(stream(wait.handle));
    case call::Scope::event: return driver_.synchronize_event(event(wait.handle));
  }
}

void Streams::wait_on_device(const call::Synchronize& wait) {
  if (streams_.empty()) return;  // the default stream alone is in order already
  CUstream host = stand_in().stream.get();
  if (wait.scope == call::Scope::event) {
    driver_.wait_event(host, event(wait.handle), 0);
  } else if (wait.scope == call::Scope::stream) {
    order(stream(wait.handle), host);
    unawaited_.erase(wait.handle);
  } else {
    for (const Handle handle : std::exchange(unawaited_, {})) order(stream(handle), host);
  }
  caught_up_.clear();
}

void Streams::fork() {
  forked_ = true;
  wait_on_device({call::Scope::stream, 0});
}

void Streams::join() {
  wait_on_device({call::Scope::device, 0});
  enter(0);
  forked_ = false;
}

}  // namespace gridmark::gpu
