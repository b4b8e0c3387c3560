#pragma once

#include <vector>

#include "cuda/compile/source.h"
#include "evidence/finding.h"

namespace gridmark {

/// The lab's function, as the linker is to find it.
struct EntryPoint {
  std::string name;
  std::string signature;  ///< its declaration
  std::vector<std::string> parameter_types;
};

/// The errors in what nvcc printed, first one first.
std::vector<Finding> compiler_findings(const std::string& output, const Source& source);

/// What the linker's complaints say about the submission.
std::vector<Finding> linker_findings(const std::string& output, const Source& source, const EntryPoint& entry);

Finding missing_entry(const Source& source, const EntryPoint& entry);

}  // namespace gridmark
