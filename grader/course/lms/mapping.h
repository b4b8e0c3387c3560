#pragma once

#include "course/enrolment/class_list.h"

namespace gridmark {

/// The columns `student` and `id`. Throws SetupError.
std::vector<Mapping> read_mappings(const fs::path& file);
/// Of two for one student, the later is kept.
std::string mappings_csv(const std::vector<Mapping>& mappings);

}  // namespace gridmark
