#pragma once

#include <functional>

#include "lab/installation.h"

namespace gridmark {

/// The secret from which a course's private inputs are derived. It is made on first use, and kept in the course's
/// folder or else the user's state folder. If neither can be written, a new one is returned and `note` is told.
std::string course_secret(const Installation& installation, const std::function<void(const std::string&)>& note);

/// Whether this absolute path is a place where a secret is kept.
bool is_course_secret(const fs::path& file);

}  // namespace gridmark
