// The captures that are open, for the files that implement capture.h.
#pragma once

#include <algorithm>
#include <map>

#include "cuda/client/graph.h"
#include "cuda/client/streams.h"

namespace gridmark::client {

/// Its address also stands for the thread.
inline thread_local cudaStreamCaptureMode thread_capture_mode = cudaStreamCaptureModeGlobal;

struct Capture {
  Graph* graph;
  bool owns_graph;
  Handle origin;
  cudaStreamCaptureMode mode;
  const void* thread = &thread_capture_mode;
  bool is_invalidated = false;
  std::set<const void*> allocated;  ///< the addresses that its nodes allocate
  Nodes releases;                   ///< the nodes that free any of those, until the memory is reused
};

/// Where a stream or an event stands in a capture.
struct Position {
  std::uint64_t capture = 0;
  Nodes last;
};

struct Captures {
  std::map<std::uint64_t, Capture> open;  ///< by id
  std::map<Handle, Position> streams, events;
  std::uint64_t last_id = 0;
};

inline Captures& captures() { return instance<Captures>(); }

inline Position* position_in(std::map<Handle, Position>& positions, Handle handle) {
  const auto found = positions.find(handle);
  return found == positions.end() ? nullptr : &found->second;
}

inline Position* stream_position(Handle stream) { return position_in(captures().streams, stream); }

/// Null if there is no position, or its capture has ended.
inline Capture* capture_at(const Position* position) {
  const auto found = position == nullptr ? captures().open.end() : captures().open.find(position->capture);
  return found == captures().open.end() ? nullptr : &found->second;
}

/// A capture that work in the legacy stream would have to wait for.
inline Capture* blocking_capture() {
  for (const auto& [stream, position] : captures().streams) {
    if (is_blocking(stream)) return capture_at(&position);
  }
  return nullptr;
}

inline cudaError_t invalidate(const Api& api, Capture& capture, cudaError_t error, std::string_view why) {
  capture.is_invalidated = true;
  return api.refuse(error, why);
}

/// The call that invalidated the capture has been reported, so the calls that fail because of it are not.
inline cudaError_t check_valid(const Capture& capture) {
  return capture.is_invalidated ? last_error() = cudaErrorStreamCaptureInvalidated : cudaSuccess;
}

inline cudaError_t refuse_ended(const Api& api) {
  return api.refuse(cudaErrorInvalidValue,
                    "the event was last recorded in a capture, where it only orders the captured streams");
}

inline void add_missing(Nodes& nodes, const Nodes& more) {
  for (Node* node : more) {
    if (std::find(nodes.begin(), nodes.end(), node) == nodes.end()) nodes.push_back(node);
  }
}

/// The nodes and all that lead to them, leaving out those with an id below `least_id`.
inline std::set<const void*> ancestors(Nodes unvisited, std::uint64_t least_id = 0) {
  std::set<const void*> reached;
  while (!unvisited.empty()) {
    const Node* node = unvisited.back();
    unvisited.pop_back();
    if (node->id >= least_id && reached.insert(node).second)
      unvisited.insert(unvisited.end(), node->dependencies.begin(), node->dependencies.end());
  }
  return reached;
}

}  // namespace gridmark::client
