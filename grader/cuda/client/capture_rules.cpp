// The calls that a capture forbids.
#include "cuda/client/callbacks.h"
#include "cuda/client/capture.h"
#include "cuda/client/capture_state.h"

namespace gridmark::client {
namespace {

template <class Fields>
auto stream_in(const Fields& fields, int /*preferred*/) -> decltype(&fields.stream) {
  return &fields.stream;
}
template <class Fields>
const Handle* stream_in(const Fields& /*fields*/, long /*otherwise*/) {
  return nullptr;
}

}  // namespace

cudaError_t check_not_captured(const Api& api, Handle stream) {
  if (Capture* own = capture_at(stream_position(stream))) {
    return invalidate(api, *own, cudaErrorStreamCaptureUnsupported,
                      "the stream is being captured, so its work runs only when the graph is launched");
  }
  Capture* blocking = stream == 0 ? blocking_capture() : nullptr;
  if (blocking == nullptr) return cudaSuccess;
  return invalidate(api, *blocking, cudaErrorStreamCaptureImplicit,
                    "it uses the default stream while another is being captured; name the captured stream, in an Async "
                    "call if it is a copy or a fill");
}

cudaError_t check_capture_mode(const Api& api) {
  if (thread_capture_mode == cudaStreamCaptureModeRelaxed) return cudaSuccess;
  for (auto& [id, capture] : captures().open) {
    const bool forbids = capture.thread == &thread_capture_mode
                             ? capture.mode != cudaStreamCaptureModeRelaxed
                             : capture.mode == cudaStreamCaptureModeGlobal && thread_capture_mode == capture.mode;
    if (forbids) {
      return invalidate(api, capture, cudaErrorStreamCaptureUnsupported,
                        "it is not allowed during a capture; call it before or after");
    }
  }
  return cudaSuccess;
}

cudaError_t check_wait_in_capture(const Api& api, const call::Synchronize& wait) {
  if (wait.scope == call::Scope::stream) {
    if (const cudaError_t error = check_not_captured(api, wait.handle)) return error;
  } else if (wait.scope == call::Scope::device && !captures().open.empty()) {
    return check_not_captured(api, captures().open.begin()->second.origin);
  } else if (const Position* record = position_in(captures().events, wait.handle)) {
    Capture* open = capture_at(record);
    if (open == nullptr) return refuse_ended(api);
    return invalidate(api, *open, cudaErrorCapturedEvent, "the event was recorded in a capture, where nothing runs");
  }
  return check_capture_mode(api);
}

cudaError_t check_permitted(const Api& api, const Call& call) {
  if (const cudaError_t error = check_outside_callback(api)) return error;
  if (captures().open.empty()) return cudaSuccess;
  if (is_any_of<call::Allocate, call::Free, call::AllocateArray, call::FreeArray>(call)) return check_capture_mode(api);
  const Handle* stream = std::visit([](const auto& fields) { return stream_in(fields, 0); }, call);
  if (stream == nullptr) return cudaSuccess;
  if (stream_position(*stream) != nullptr) api.cannot_run("this call in a stream that is being captured");
  return check_not_captured(api, *stream);
}

}  // namespace gridmark::client
