// Streams and events. They order work but measure no time, since gridmark does its timing outside this process.
#include <map>

#include "cuda/client/channel.h"
#include "cuda/client/pending_copies.h"

using namespace gridmark;
using namespace gridmark::client;

namespace {

constexpr float kReportedMilliseconds = 1;

struct Objects {
  std::map<cudaStream_t, unsigned> stream_flags;
  std::map<cudaEvent_t, unsigned> event_flags;
  std::map<cudaEvent_t, bool> recorded;
};

Objects& objects() { return instance<Objects>(); }

/// A query that succeeds is a wait. Only a pinned copy ever makes one find its stream or event not ready.
cudaError_t query(const Api& api, call::Scope scope, Handle handle) {
  if (!pending_bounds.is_empty()) {
    const Answer answer = api.ask(call::Query{{scope, handle}});
    if (answer.error != cudaSuccess) return answer.error;
    if (answer.value != 0) return cudaErrorNotReady;
  }
  return api.synchronize(scope, handle);
}

}  // namespace

extern "C" {

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  const Api api("cudaStreamCreate");
  if ((flags & ~cudaStreamNonBlocking) != 0) return api.refuse(cudaErrorInvalidValue, "there is no such flag");
  const cudaError_t error = api.create(stream, call::CreateStream{flags});
  if (error == cudaSuccess) objects().stream_flags[*stream] = flags;
  return error;
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, 0); }
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int /*priority*/) {
  return cudaStreamCreateWithFlags(stream, flags);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least != nullptr) *least = 0;
  if (greatest != nullptr) *greatest = 0;
  return cudaSuccess;
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  *flags = objects().stream_flags[stream];
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return Api(__func__).change(call::Destroy{call::Object::stream, handle_of(stream)});
}
cudaError_t cudaDeviceSynchronize() { return Api(__func__).synchronize(call::Scope::device, 0); }
cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return Api(__func__).synchronize(call::Scope::stream, handle_of(stream));
}
cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return query(Api(__func__), call::Scope::stream, handle_of(stream));
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  return Api(__func__).tell(call::WaitEvent{address_of(event), handle_of(stream)});
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  const Api api("cudaEventCreate");
  if ((flags & ~(cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess)) != 0) {
    return api.refuse(cudaErrorInvalidValue, "there is no such flag");
  }
  const cudaError_t error = api.create(event, call::CreateEvent{});
  if (error == cudaSuccess) objects().event_flags[*event] = flags;
  return error;
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, 0); }

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  objects().recorded.erase(event);
  return Api(__func__).change(call::Destroy{call::Object::event, address_of(event)});
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  const cudaError_t error = Api(__func__).tell(call::RecordEvent{address_of(event), handle_of(stream)});
  objects().recorded[event] = error == cudaSuccess;
  return error;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return Api(__func__).synchronize(call::Scope::event, address_of(event));
}
cudaError_t cudaEventQuery(cudaEvent_t event) { return query(Api(__func__), call::Scope::event, address_of(event)); }

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  for (cudaEvent_t event : {start, end}) {
    if (!objects().recorded[event] || (objects().event_flags[event] & cudaEventDisableTiming) != 0) {
      return Api(__func__).refuse(cudaErrorInvalidResourceHandle, "both events must be recorded, with timing enabled");
    }
  }
  // Its success shows, as a query's does, that the pinned copies before the event have ended.
  if (!pending_bounds.is_empty()) {
    if (const cudaError_t error = query(Api(__func__), call::Scope::event, address_of(end))) return error;
  }
  *milliseconds = kReportedMilliseconds;
  return cudaSuccess;
}
}
