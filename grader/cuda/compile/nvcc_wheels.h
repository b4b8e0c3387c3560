// NVIDIA publishes a whole nvcc as Python wheels, from CUDA 13 on. They need no root, and leave it off PATH.
#pragma once

#include "cuda/compile/toolkit.h"

namespace gridmark {

/// The places where the wheels' nvcc may be: beside gridmark, in the cache, or among the packages of the Python on
/// PATH.
std::vector<fs::path> nvcc_wheel_folders(const ToolkitSearch& search);

/// Whether the cache still has every file that `fetch_nvcc` installed. Clusters purge files that were not read lately,
/// and a missing header would look like a mistake in the program.
bool has_fetched_nvcc(const fs::path& cache);

/// Has pip install the pinned wheels into the cache. Throws SetupError.
void fetch_nvcc(const ToolkitSearch& search);

}  // namespace gridmark
