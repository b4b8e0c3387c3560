#pragma once

#include <optional>

#include "lab/lab.h"

namespace gridmark::gpu {

/// The device memory to set aside for a large case: its arrays, a copy of the results, and as much as the arrays again
/// for each of the submission and the reference to allocate.
std::uint64_t footprint(const Lab& lab, const Values& values);

/// Returns `values` if their footprint fits. If not, the long extents are scaled down together, to odd numbers. Short
/// extents stay, since a thin case exists to test them. Nothing if the size that fits is too small to replace the case.
std::optional<Values> fit_to_memory(const Lab& lab, const Values& values, std::uint64_t available_bytes);

}  // namespace gridmark::gpu
