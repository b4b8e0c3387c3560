#pragma once

#include "cuda/compile/source.h"

namespace gridmark {

/// The warnings in what nvcc printed that are on the source's own lines, each once, in the order of their lines.
std::vector<CompilerWarning> compiler_warnings(const std::string& output, const Source& source);

}  // namespace gridmark
