#pragma once

#include "cuda/client/channel.h"

namespace gridmark::runtime {

/// The size of one texel of a CUDA array, or 1 if the handle is unknown.
std::size_t texel_bytes(cudaArray_const_t array);
std::size_t row_bytes(cudaArray_const_t array);

}  // namespace gridmark::runtime
