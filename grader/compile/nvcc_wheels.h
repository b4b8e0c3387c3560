// NVIDIA publishes a whole nvcc as Python wheels, from CUDA 13 on. They need no root, and leave it off PATH.
#pragma once

#include "compile/toolkit_search.h"

namespace gridmark {

/// Where such an nvcc may be: beside gridmark, in the cache, or among the packages of the Python on PATH.
std::vector<fs::path> nvcc_wheel_folders(const ToolkitSearch& search);

/// Where `fetch_nvcc` leaves it.
fs::path fetched_nvcc(const fs::path& cache);

/// Has pip install the pinned wheels into the cache. Throws SetupError.
void fetch_nvcc(const ToolkitSearch& search);

}  // namespace gridmark
