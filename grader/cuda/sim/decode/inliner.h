#pragma once

#include "cuda/sim/image.h"

namespace gridmark::sim {

/// Decodes a kernel and all that it calls into one flat Program. What the simulator lacks becomes an instruction that
/// stops the run as `unsupported`, so it matters only if a thread gets there.
Program decode_kernel(const Image& image, const ptx::Function& kernel);

}  // namespace gridmark::sim
