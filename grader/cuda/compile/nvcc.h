#pragma once

#include <string>

#include "support/errors.h"
#include "support/files.h"

namespace gridmark {

constexpr int kOldestCuda = 12, kNewestCuda = 13;

/// A problem with one nvcc, after which the search goes on to the next.
class UnusableNvcc : public SetupError {
 public:
  using SetupError::SetupError;
};

/// One installation of NVIDIA's compiler.
struct Nvcc {
  fs::path program;  ///< the real one, behind any link or wrapper script
  fs::path headers;
  std::string version;  ///< "13.0.88"
  int newest_gcc = 0;   ///< the last major version that it accepts; 0 if it does not say

  int major() const { return std::stoi(version); }
};

/// Throws UnusableNvcc if it is broken, incomplete, or of a version that gridmark cannot use.
Nvcc describe_nvcc(const fs::path& program);

}  // namespace gridmark
