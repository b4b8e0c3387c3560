#pragma once

#include <optional>

#include "cuda/compile/toolkit.h"

namespace gridmark {

/// Where the user's environment says that compilers are. Any of these may be empty.
struct CompilerSettings {
  std::string search_path;  ///< PATH
  fs::path nvcc;            ///< GRIDMARK_NVCC
  fs::path host_compiler;   ///< NVCC_CCBIN
  fs::path cuda_home;       ///< CUDA_HOME
};

struct ToolkitSearch {
  CompilerSettings settings;
  OwnFiles own;
  fs::path prefix;  ///< where gridmark is installed; pip may have put NVIDIA's wheels there too
  fs::path cache;   ///< where `fetch_nvcc` puts the wheels
};

/// The nvcc that the settings name. If they name none, the first that works, from PATH, the toolkit's usual places, and
/// NVIDIA's wheels. One whose major version is past `driver_cuda` is taken only if there is no other.
/// Throws SetupError, saying what to install.
Toolkit find_toolkit(const ToolkitSearch& search, bool isolate, std::optional<int> driver_cuda = {});

}  // namespace gridmark
