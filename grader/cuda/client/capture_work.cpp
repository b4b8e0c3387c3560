// What is queued in a captured stream becomes nodes and edges.
#include "cuda/client/capture.h"
#include "cuda/client/capture_state.h"
#include "cuda/client/device.h"
#include "cuda/client/graph_memory.h"

namespace gridmark::client {

cudaError_t capture(const Api& api, cudaStream_t stream, const CheckedWork& work) {
  if (!work) return last_error();
  Position* position = stream_position(handle_of(stream));
  const Capture& open = *capture_at(position);
  if (const cudaError_t error = check_valid(open)) return error;
  position->last = {add_node(*open.graph, *work, api.header(), position->last)};
  return cudaSuccess;
}

cudaError_t capture_allocation(const Api& api, cudaStream_t stream, void** pointer, std::size_t bytes) {
  if (pointer == nullptr || bytes == 0) return give(api, pointer, nullptr);
  const Position* position = stream_position(handle_of(stream));
  Capture& open = *capture_at(position);
  for (auto node = open.releases.begin(); node != open.releases.end(); ++node) {
    const std::shared_ptr<GraphMemory> memory = std::get<Release>((*node)->work).memory;
    if (memory->bytes != bytes || ancestors(position->last, (*node)->id).count(*node) == 0) continue;
    open.releases.erase(node);
    *pointer = memory->address;
    return capture(api, stream, Allocation{memory});
  }
  if (const cudaError_t error = capture(api, stream, allocation_work(api, pointer, bytes))) return error;
  open.allocated.insert(*pointer);
  return cudaSuccess;
}

cudaError_t capture_release(const Api& api, cudaStream_t stream, void* pointer) {
  if (pointer == nullptr) return cudaSuccess;
  if (const cudaError_t error = capture(api, stream, release_work(api, pointer))) return error;
  const Position* position = stream_position(handle_of(stream));
  Capture& open = *capture_at(position);
  if (open.allocated.count(pointer) != 0) open.releases.push_back(position->last.front());
  return cudaSuccess;
}

cudaError_t capture_record(cudaStream_t stream, cudaEvent_t event) {
  const Position* position = stream_position(handle_of(stream));
  captures().events[address_of(event)] = *position;
  return check_valid(*capture_at(position));
}

cudaError_t capture_wait(const Api& api, cudaStream_t stream, cudaEvent_t event) {
  const Handle handle = handle_of(stream);
  const Position* record = position_in(captures().events, address_of(event));
  Capture *ours = capture_at(stream_position(handle)), *theirs = capture_at(record);
  if (record == nullptr) {
    return invalidate(api, *ours, cudaErrorStreamCaptureIsolation,
                      "a captured stream waits for an event that was recorded outside its capture");
  }
  if (theirs == nullptr) return refuse_ended(api);
  if (handle == 0)
    return invalidate(api, *theirs, cudaErrorStreamCaptureImplicit, "the default stream cannot join a capture");
  if (ours != nullptr && ours != theirs) {
    ours->is_invalidated = true;
    return invalidate(api, *theirs, cudaErrorStreamCaptureMerge, "the stream and the event are in two captures");
  }
  if (const cudaError_t error = check_stream(api, stream)) return error;
  Position& position = captures().streams[handle];
  position.capture = record->capture;
  add_missing(position.last, record->last);
  return check_valid(*theirs);
}

}  // namespace gridmark::client
