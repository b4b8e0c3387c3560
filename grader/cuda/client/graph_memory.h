// The memory of allocation nodes. Its address is fixed when the node is made, so it is an ordinary allocation that
// lasts while any node names it or the program has yet to free it. The nodes only mark it as allocated or free, and the
// server checks its uses against that.
#pragma once

#include "cuda/client/graph.h"

namespace gridmark::client {

struct GraphMemory {
  GraphMemory(void* address, std::size_t bytes) : address(address), bytes(bytes) {}
  GraphMemory(const GraphMemory&) = delete;
  GraphMemory& operator=(const GraphMemory&) = delete;
  // NOLINTNEXTLINE(bugprone-exception-escape): only std::visit could throw, and a Call always has a value
  ~GraphMemory();

  void* address;
  std::size_t bytes;
  /// Points to this object from the run of its allocation node until it is freed, which may be after its graph is gone.
  std::shared_ptr<GraphMemory> allocated;
};

/// Makes the work of an allocation node, and stores the address in `address`.
CheckedWork allocation_work(const Api& api, void** address, std::size_t bytes);
CheckedWork release_work(const Api& api, void* address);

/// Null if no allocation node gave this address.
std::shared_ptr<GraphMemory> find_graph_memory(const void* address);
void mark_allocated(const Api& api, const std::shared_ptr<GraphMemory>& memory, Handle stream);
/// cudaFree has no stream.
cudaError_t mark_free(const Api& api, GraphMemory& memory, std::optional<Handle> stream);

void forget_graph_memory();

}  // namespace gridmark::client
