#pragma once

#include "debug/repro/reproduction.h"
#include "lab/installation.h"

namespace gridmark {

/// Where a folder that `repro` wrote keeps its one-case result, and the submission.
inline fs::path case_file(const fs::path& folder) { return folder / "result.json"; }
inline fs::path student_folder(const fs::path& folder) { return folder / "student"; }

/// Throws SetupError unless `folder` is new or empty.
void require_empty_folder(const fs::path& folder);

/// Writes a folder that builds with only nvcc and make. It holds the lab's oracle but no solution. Throws SetupError.
void write_folder(const fs::path& folder, const Installation& installation, const SavedResult& saved,
                  const Reproduction& reproduction);

}  // namespace gridmark
