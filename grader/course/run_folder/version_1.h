// The migration of a run of version 1, which kept one attempt for each student and lab, and ids without their kinds.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "course/run_folder/manifest.h"

namespace gridmark {

/// `value` is the run's run.json.
Manifest from_version_1(const nlohmann::json& value, const fs::path& run);

/// Whether an attempt that was migrated is this one, read again from a download.
bool is_migrated_copy(const StoredAttempt& stored, const StoredAttempt& read_again);

}  // namespace gridmark
