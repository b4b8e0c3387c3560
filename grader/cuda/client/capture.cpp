// Beginning and ending captures, and asking about them.
#include "cuda/client/capture.h"

#include <algorithm>
#include <utility>

#include "cuda/client/capture_state.h"
#include "cuda/client/device.h"
#include "cuda/client/streams.h"

namespace gridmark::client {
namespace {

/// Whether the last nodes of every stream in the capture lead to those of the stream that began it.
bool is_joined(const Position& origin) {
  const std::set<const void*> reached = ancestors(origin.last);
  for (const auto& [stream, position] : captures().streams) {
    for (const Node* node : position.last) {
      if (position.capture == origin.capture && reached.count(node) == 0) return false;
    }
  }
  return true;
}

cudaError_t begin_capture(const Api& api, cudaStream_t stream, cudaStreamCaptureMode mode, Graph* graph, Nodes last) {
  const Handle origin = handle_of(stream);
  if (origin == 0) {
    return api.refuse(cudaErrorStreamCaptureUnsupported,
                      "the default stream cannot be captured; make a stream with cudaStreamCreate");
  }
  if (const cudaError_t error = check_stream(api, stream)) return error;
  if (stream_position(origin) != nullptr)
    return api.refuse(cudaErrorIllegalState, "the stream is being captured already");
  const Capture capture{graph != nullptr ? graph : new Graph, graph == nullptr, origin, mode};
  capture.graph->is_captured = true;
  captures().open.emplace(++captures().last_id, capture);
  captures().streams[origin] = {captures().last_id, std::move(last)};
  return cudaSuccess;
}

/// Returns the graph, if it is wanted.
Graph* close_capture(std::uint64_t id, bool wants_graph) {
  const Capture capture = captures().open.extract(id).mapped();
  auto& streams = captures().streams;
  for (auto entry = streams.begin(); entry != streams.end();)
    entry = entry->second.capture == id ? streams.erase(entry) : std::next(entry);
  capture.graph->is_captured = false;
  if (!wants_graph && capture.owns_graph) delete capture.graph;
  return wants_graph ? capture.graph : nullptr;
}

cudaError_t give_status(const Api& api, cudaStream_t stream, cudaStreamCaptureStatus* status) {
  if (handle_of(stream) == 0 && blocking_capture() != nullptr) return last_error() = cudaErrorStreamCaptureImplicit;
  const Capture* capture = capture_at(stream_position(handle_of(stream)));
  if (capture == nullptr) return give(api, status, cudaStreamCaptureStatusNone);
  return give(api, status,
              capture->is_invalidated ? cudaStreamCaptureStatusInvalidated : cudaStreamCaptureStatusActive);
}

}  // namespace

bool is_capturing(cudaStream_t stream) { return stream_position(handle_of(stream)) != nullptr; }
bool is_captured(cudaEvent_t event) { return captures().events.count(address_of(event)) != 0; }

void abandon_capture(cudaStream_t stream) {
  const Position* position = stream_position(handle_of(stream));
  if (position != nullptr && capture_at(position)->origin == handle_of(stream)) close_capture(position->capture, false);
}

void forget_captured_event(cudaEvent_t event) { captures().events.erase(address_of(event)); }

void forget_captures() { captures() = {}; }

}  // namespace gridmark::client

using namespace gridmark;
using namespace gridmark::client;

extern "C" {

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  if (mode == nullptr) return Api(__func__).refuse(cudaErrorInvalidValue, "the mode is null");
  std::swap(*mode, thread_capture_mode);
  return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return begin_capture(Api(__func__), stream, mode, nullptr, {});
}

#if CUDART_VERSION >= 12030
cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                          const cudaGraphEdgeData* /*data*/, size_t count, cudaStreamCaptureMode mode) {
  const Api api(__func__);
  if (const cudaError_t error = check_dependencies(api, graph, dependencies, count)) return error;
  if (graph->is_captured) api.cannot_run("two captures into one graph at a time");
  return begin_capture(api, stream, mode, graph, {dependencies, dependencies + count});
}
#endif

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  const Api api(__func__);
  offer(graph, nullptr);
  const Position* position = stream_position(handle_of(stream));
  if (position == nullptr) return api.refuse(cudaErrorIllegalState, "the stream is not being captured");
  Capture& capture = *capture_at(position);
  if (capture.origin != handle_of(stream))
    return invalidate(api, capture, cudaErrorStreamCaptureUnmatched, "the capture began in another stream");
  cudaError_t error = check_valid(capture);
  if (error == cudaSuccess && capture.mode != cudaStreamCaptureModeRelaxed && capture.thread != &thread_capture_mode)
    error = api.refuse(cudaErrorStreamCaptureWrongThread, "the capture began in another thread");
  if (error == cudaSuccess && !is_joined(*position)) {
    error =
        api.refuse(cudaErrorStreamCaptureUnjoined,
                   "another stream has work in the capture that this one has not waited for; record an event there, "
                   "and wait for it here");
  }
  offer(graph, close_capture(position->capture, error == cudaSuccess));
  return error;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return give_status(Api(__func__), stream, status);
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status, unsigned long long* id,
                                     cudaGraph_t* graph, const cudaGraphNode_t** last,
                                     GRIDMARK_EDGE_DATA(const cudaGraphEdgeData** data) size_t* count) {
  const Api api("cudaStreamGetCaptureInfo");
  if (const cudaError_t error = give_status(api, stream, status)) return error;
  if (*status != cudaStreamCaptureStatusActive) return cudaSuccess;
  const Position* position = stream_position(handle_of(stream));
  offer(id, position->capture);
  offer(graph, capture_at(position)->graph);
  offer(last, position->last.data());
  offer(count, position->last.size());
#if CUDART_VERSION >= 13000
  auto& plain_edges = instance<std::vector<cudaGraphEdgeData>>();
  plain_edges.resize(std::max(plain_edges.size(), position->last.size()));
  offer(data, plain_edges.data());
#endif
  return cudaSuccess;
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* nodes,
                                                GRIDMARK_EDGE_DATA(const cudaGraphEdgeData* /*data*/) size_t count,
                                                unsigned flags) {
  const Api api(__func__);
  Position* position = stream_position(handle_of(stream));
  if (position == nullptr) return api.refuse(cudaErrorIllegalState, "the stream is not being captured");
  if (const cudaError_t error = check_dependencies(api, capture_at(position)->graph, nodes, count)) return error;
  const Nodes given(nodes, nodes + count);
  if (flags == cudaStreamSetCaptureDependencies) position->last.clear();
  add_missing(position->last, given);
  return cudaSuccess;
}
}
