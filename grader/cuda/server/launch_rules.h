#pragma once

#include "cuda/protocol/calls.h"

namespace gridmark {

/// Throws Refusal, with the code that this major version of CUDA gives, if a GPU would not start the launch.
void check_launch(const call::Launch& launch, const KernelInfo& kernel, int cuda_major);

}  // namespace gridmark
