// Whatever the cache holds has a digest beside it, so that damage is found and the entry is made again.
#pragma once

#include "support/files.h"

namespace gridmark {

/// The cache's absolute path. Makes the folder if need be, or throws SetupError.
fs::path made_cache(const fs::path& folder);

/// Whether the file is there, with the content and the permissions that it was stored with.
bool is_intact(const fs::path& file);

/// Moves a finished file into the cache, in place of whatever is there. Other processes may do the same meanwhile.
void store_in_cache(const fs::path& finished, const fs::path& file);

}  // namespace gridmark
