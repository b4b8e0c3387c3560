// Whose doing it is that a compiler failed. That is read from how it ended and from what it used, never from its words,
// which quote the student's own names.
#pragma once

#include <optional>
#include <stdexcept>

#include "compile/toolkit.h"
#include "evidence/finding.h"

namespace gridmark {

/// For a tool that failed in `folder`: a finding if it passed one of gridmark's limits, and nothing if it merely
/// refused its input. Throws std::runtime_error if the machine may be the cause.
std::optional<Finding> passed_limit(const Completed& failed, const SandboxPolicy& policy, const fs::path& folder);

/// What is thrown for a failure that nothing ties to the submission.
std::runtime_error unexplained_failure(const Completed& failed, const SandboxPolicy& policy);

}  // namespace gridmark
