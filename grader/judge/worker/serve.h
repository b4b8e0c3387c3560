#pragma once

#include "judge/gpu_case/gpu_backend.h"

namespace gridmark {

/// The main loop of a worker process. It answers requests on `fd` until the other end closes or a fault ends its GPU
/// context.
void serve(int fd, const gpu::GpuOptions& gpu);

}  // namespace gridmark
