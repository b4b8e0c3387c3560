#pragma once

#include "cuda/server/recording.h"

namespace gridmark {

/// Whether the host uploads the values that it downloaded in another order: more than a quarter of them arrive beside
/// none of the neighbours that they had. Adding or removing padding is no change of order. Values that occur often say
/// nothing, and a long recording is judged by a sample of its values.
bool host_reorders(const Recording& recording, std::size_t element_bytes);

}  // namespace gridmark
