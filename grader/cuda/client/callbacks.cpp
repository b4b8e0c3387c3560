#include "cuda/client/callbacks.h"

#include <utility>

#include "cuda/client/capture.h"
#include "cuda/client/mirrors.h"
#include "cuda/client/pending_callbacks.h"

namespace gridmark::client {
namespace {

struct StreamCallback {
  cudaStreamCallback_t function;
  cudaStream_t stream;
  void* data;

  static void run(void* self) {
    const auto* callback = static_cast<const StreamCallback*>(self);
    callback->function(callback->stream, cudaSuccess, callback->data);
  }
};

}  // namespace

cudaError_t run_callback(const Header& queued_by, Handle stream, const cudaHostNodeParams& callback) {
  Answer start;
  {
    const Api api(queued_by.function.data(), queued_by.stack);
    start = api.ask(call::StartCallback{stream});
    if (start.error != cudaSuccess) return start.error;
    hide_copies(start.payload_as<call::CopiesUpTo>());
    update_mirrors();
  }
  // On a GPU it runs in a thread of the driver's, which has a last error of its own.
  const cudaError_t callers_error = std::exchange(last_error(), cudaSuccess);
  run_recorded(callback, start.value);
  last_error() = callers_error;
  return cudaSuccess;
}

cudaError_t check_outside_callback(const Api& api) {
  if (!is_in_callback()) return cudaSuccess;
  // The client's checks of the function's accesses send calls too, under other names.
  const std::string_view function = api.header().function.data();
  if (function != "launch" && function.substr(0, 4) != "cuda") return cudaSuccess;
  return api.refuse(cudaErrorNotPermitted, "a stream's callback may not call CUDA");
}

}  // namespace gridmark::client

using namespace gridmark;
using namespace gridmark::client;

extern "C" {

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  const cudaHostNodeParams callback{function, data};
  Header call;
  {
    const Api api(__func__);
    if (function == nullptr) return api.refuse(cudaErrorInvalidValue, "the function is null");
    if (is_capturing(stream)) return capture(api, stream, callback);
    call = api.header();
  }
  return run_callback(call, handle_of(stream), callback);
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t function, void* data, unsigned flags) {
  Header call;
  {
    const Api api(__func__);
    if (function == nullptr) return api.refuse(cudaErrorInvalidValue, "the function is null");
    if (flags != 0) return api.refuse(cudaErrorInvalidValue, "its flags must be 0");
    if (const cudaError_t error = check_not_captured(api, handle_of(stream))) return error;
    call = api.header();
  }
  StreamCallback callback{function, stream, data};
  return run_callback(call, handle_of(stream), {StreamCallback::run, &callback});
}
}
