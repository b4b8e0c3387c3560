#pragma once

#include <vector>

#include "support/files.h"

namespace gridmark {

/// A Landlock ruleset that allows only these paths, and skips those that do not exist. Throws std::system_error.
Descriptor make_ruleset(const std::vector<fs::path>& readable, const std::vector<fs::path>& writable);

/// Binds the calling thread for good. Allocates nothing. On failure returns false, with errno set.
bool enter_ruleset(const Descriptor& ruleset) noexcept;

}  // namespace gridmark
