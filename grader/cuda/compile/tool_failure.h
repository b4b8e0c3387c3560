// Decides whether a compiler's failure is the source's doing or the machine's. That is read from how the compiler ended
// and what it used. Its messages would mislead, because they quote names from the source.
#pragma once

#include <optional>
#include <stdexcept>

#include "cuda/compile/toolkit.h"
#include "evidence/finding.h"

namespace gridmark {

/// For a tool that failed in `folder`: a finding if it passed one of gridmark's limits, and nothing if it merely
/// refused its input. Throws std::runtime_error if the machine may be the cause.
std::optional<Finding> passed_limit(const Completed& failed, const SandboxPolicy& policy, const fs::path& folder);

/// A failure that nothing ties to the source.
class UnexplainedFailure : public std::runtime_error {
 public:
  UnexplainedFailure(const std::string& what, std::string output)
      : std::runtime_error(what), output(std::move(output)) {}

  std::string output;  ///< all that the tool printed
};

UnexplainedFailure unexplained_failure(const Completed& failed, const SandboxPolicy& policy);

/// The cause and its remedy, if `output` shows a known problem with a machine's compilers. This does read the messages,
/// so they must come from compiling a file of gridmark's own.
std::optional<std::string> toolchain_fault(const Toolkit& toolkit, const std::string& output);

}  // namespace gridmark
