// Host functions in streams. One runs at once, in the thread that queues it, and sees all that precedes it in its
// stream as done. The thread itself has not waited for that, unless the function may have told it that it has run.
#pragma once

#include "cuda/client/channel.h"

namespace gridmark::client {

/// The caller should hold no Api, since the function may wait for another thread.
cudaError_t run_callback(const Header& queued_by, Handle stream, const cudaHostNodeParams& callback);

/// Fails if a host function of a stream is making this call.
cudaError_t check_outside_callback(const Api& api);

}  // namespace gridmark::client
