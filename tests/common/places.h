#pragma once

#include "support/files.h"

namespace gridmark::testing {

inline fs::path source_folder() { return GRIDMARK_SOURCE_DIR; }
inline fs::path build_folder() { return GRIDMARK_BUILD_DIR; }
inline fs::path runtime_library() { return build_folder() / "lib/gridmark/libgridmark_runtime.a"; }
/// Tests share one build cache, apart from the user's.
inline fs::path cache_folder() { return build_folder() / "test-cache"; }

}  // namespace gridmark::testing
