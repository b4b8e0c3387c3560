#pragma once

#include <optional>

#include "cuda/client/channel.h"

namespace gridmark::runtime {

/// The device memory of a __device__ or __constant__ variable, given its stand-in on the host.
std::optional<MemoryRange> find_variable(const Api& api, const void* symbol);

}  // namespace gridmark::runtime
