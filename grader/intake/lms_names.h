#pragma once

#include <map>

#include "intake/layout.h"

namespace gridmark {

/// Each gives nothing for a name that is not of its LMS.
std::optional<Placement> place_canvas(const std::string& name, bool is_folder);
std::optional<Placement> place_moodle(const std::string& name, bool is_folder);
std::optional<Placement> place_d2l(const std::string& name, bool is_folder);
std::optional<Placement> place_blackboard(const std::string& name, bool is_folder);

/// By folder. Throws Unreadable.
std::map<std::string, Placement> read_gradescope_metadata(const std::string& text);

}  // namespace gridmark
