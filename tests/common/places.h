#pragma once

#include "support/files.h"

namespace gridmark::testing {

/// A checkout may be built on one machine and copied, with its build, to another that has a GPU.
inline bool is_moved() { return !fs::exists(GRIDMARK_BUILD_DIR); }

inline fs::path build_folder() {
  return is_moved() ? fs::canonical("/proc/self/exe").parent_path().parent_path() : GRIDMARK_BUILD_DIR;
}
inline fs::path source_folder() {
  if (!is_moved()) return GRIDMARK_SOURCE_DIR;
  return fs::canonical(build_folder() / fs::path(GRIDMARK_SOURCE_DIR).lexically_relative(GRIDMARK_BUILD_DIR));
}
/// Tests share one build cache, apart from the user's.
inline fs::path cache_folder() { return build_folder() / "test-cache"; }
/// And one secret for their inputs.
inline fs::path state_folder() { return build_folder() / "test-state"; }

}  // namespace gridmark::testing
