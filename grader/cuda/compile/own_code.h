// Parts of gridmark depend on the user's compilers or driver. If the prebuilt copy of such a part is incompatible with
// this machine, it is compiled once, into the cache. These functions throw SetupError.
#pragma once

#include "cuda/compile/toolkit.h"

namespace gridmark {

/// A digest of gridmark's sources that go into every build: cuda/client, and the headers for a new glibc.
std::string digest_of_own_code(const OwnFiles& own);

/// The compiled cuda/client. It shares struct layouts with CUDA's headers and links with the host compiler's libraries.
fs::path client_for(const Toolkit& toolkit, const fs::path& cache);

/// Kernels of gridmark's own, for a driver that serves CUDA up to the major version `driver_cuda`. `files` are their
/// source and then the headers that it includes. An empty path if that driver loads the copy in gridmark's own program.
fs::path kernels_for(int driver_cuda, std::initializer_list<const char*> files, const Toolkit& toolkit,
                     const fs::path& cache);

}  // namespace gridmark
