#pragma once

#include "judge/gpu_case/gpu_backend.h"

namespace gridmark {

/// The life of a worker process: answers requests on `fd` until the other end closes, or its GPU context is spent.
void serve(int fd, const gpu::GpuOptions& gpu);

}  // namespace gridmark
