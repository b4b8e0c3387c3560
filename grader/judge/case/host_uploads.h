// What the bytes that the host uploads show by themselves.
#pragma once

#include "cuda/server/recording.h"

namespace gridmark {

/// Whether this step uploads a recent download, with each element converted to another type.
bool is_conversion(const Recording& recording, std::size_t step);

/// The uploads that are the host's own work, end to end: each has many different values, and is no part of a download.
std::vector<std::byte> made_uploads(const Recording& recording);

}  // namespace gridmark
