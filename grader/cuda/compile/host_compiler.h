#pragma once

#include <vector>

#include "cuda/compile/nvcc.h"

namespace gridmark {

/// The g++ that nvcc hands host code to, and that links it.
struct HostCompiler {
  fs::path program;    ///< may be a wrapper script
  fs::path prefix;     ///< where the compiler behind it is installed
  std::string banner;  ///< what `--version` prints
  int major = 0;
  int glibc_minor = 0;  ///< of the C library that it builds for
};

/// `named` is the value of NVCC_CCBIN: a path, the name of a program in `folders`, or a folder with a g++. If it is
/// empty, this takes the first g++ that `nvcc` accepts. Throws SetupError, with the remedy.
HostCompiler choose_host_compiler(const Nvcc& nvcc, const fs::path& named, const std::vector<fs::path>& folders);

/// Every CUDA from 12.0 on accepts g++ 12, and conda's comes with a static C library of its own.
constexpr const char* kOtherCompilerRemedy =
    "set NVCC_CCBIN to another g++; without root, `conda create -p DIR -c conda-forge gxx=12 binutils` makes one in "
    "DIR/bin";

}  // namespace gridmark
