// What the commands that run someone else's file share.
#pragma once

#include "cli/commands.h"
#include "debug/repro/saved_result.h"

namespace gridmark {

/// Throws SetupError, also for a file past the limit of size.
Source read_student_source(const Installation& installation, const fs::path& file, const Lab& lab);

/// From a result of `check --json`, under the limits of the rubric that `options` choose. It has no source yet.
SavedResult read_saved_result(const Installation& installation, const LabOptions& options, const fs::path& result);

}  // namespace gridmark
