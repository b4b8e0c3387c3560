// Migrates a run folder of version 1, which kept one attempt (a "receipt") for each student and lab, and untyped ids.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "course/run_folder/manifest.h"

namespace gridmark {

/// `value` is the content of the folder's run.json.
Manifest from_version_1(const nlohmann::json& value, const fs::path& run);

/// Whether `stored` was migrated from version 1, and `read_again` is that same attempt from a download.
bool is_migrated_copy(const StoredAttempt& stored, const StoredAttempt& read_again);

}  // namespace gridmark
