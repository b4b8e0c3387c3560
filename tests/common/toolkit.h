#pragma once

#include <cstdlib>

#include "common/places.h"
#include "cuda/compile/toolkit.h"

namespace gridmark::testing {

/// As the program of this build searches, so that the tests can be run with other compilers.
inline ToolkitSearch toolkit_search() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
  };
  return {{variable("PATH"), variable("GRIDMARK_NVCC"), variable("NVCC_CCBIN")},
          {source_folder() / "grader", build_folder() / "lib/gridmark/libgridmark_runtime.a"},
          build_folder(),
          cache_folder()};
}

}  // namespace gridmark::testing
