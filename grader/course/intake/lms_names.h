// The LMSs whose names each say all there is to say by themselves.
#pragma once

#include "course/intake/layout.h"

namespace gridmark {

/// Each gives nothing for a name that is not of its LMS.
std::optional<Placement> place_moodle(const std::string& name, bool is_folder);
std::optional<Placement> place_d2l(const std::string& name, bool is_folder);

}  // namespace gridmark
