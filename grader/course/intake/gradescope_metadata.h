#pragma once

#include "course/intake/layout.h"

namespace gridmark {

/// From the text of an export's submission_metadata.yml, by folder. Throws Unreadable.
Placements read_gradescope_metadata(const std::string& text);

}  // namespace gridmark
