// The two parts of gridmark that depend on the user's compilers or driver. Each is compiled once, into the cache, on a
// machine that the copy from gridmark's own build does not fit. These throw SetupError.
#pragma once

#include "cuda/compile/toolkit.h"

namespace gridmark {

/// Of the sources that go into every build: the thin runtime, and the headers for a new glibc.
std::string digest_of_own_code(const OwnFiles& own);

/// The thin runtime, which shares struct layouts with CUDA's headers and links with the host compiler's libraries.
fs::path runtime_for(const Toolkit& toolkit, const fs::path& cache);

/// The GPU harness's kernels, for a driver that serves CUDA up to the major version `driver_cuda`. An empty path if
/// that driver loads the ones in gridmark's own program.
fs::path harness_for(int driver_cuda, const Toolkit& toolkit, const fs::path& cache);

}  // namespace gridmark
