// NVIDIA publishes a whole nvcc as Python wheels, from CUDA 13 on. They need no root, and leave it off PATH.
#pragma once

#include "cuda/compile/toolkit_search.h"

namespace gridmark {

/// Where such an nvcc may be: beside gridmark, in the cache, or among the packages of the Python on PATH.
std::vector<fs::path> nvcc_wheel_folders(const ToolkitSearch& search);

/// Whether the cache has what `fetch_nvcc` left, with every file. Clusters purge files that were not read lately, and a
/// header that has gone would look like a student's mistake.
bool has_fetched_nvcc(const fs::path& cache);

/// Has pip install the pinned wheels into the cache. Throws SetupError.
void fetch_nvcc(const ToolkitSearch& search);

}  // namespace gridmark
