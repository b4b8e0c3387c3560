#pragma once

#include <functional>

#include "lab/installation.h"

namespace gridmark {

/// The secret that a course's inputs derive from. It is made on first use, and kept in the course's folder, or else in
/// the user's own. Where neither can be written it is new, and a note says so.
std::string course_secret(const Installation& installation, const std::function<void(const std::string&)>& note);

/// Whether a secret would be kept at this absolute path.
bool is_course_secret(const fs::path& file);

}  // namespace gridmark
