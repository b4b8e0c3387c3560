// A run is self-contained, so it keeps whatever it grades with from an instructor's own course, under course/.
#pragma once

#include "course/run_folder/run_folder.h"
#include "lab/installation.h"

namespace gridmark {

/// Replaces the run's copy of what the installation's course has for this lab.
void keep_course(const Installation& installation, const std::string& lab, const RunFolder& run);

/// The installation with the run's copy as its course, which need not be there yet.
Installation with_kept_course(Installation installation, const fs::path& run);
/// Makes the run's copy the installation's course, unless it has one.
void use_kept_course(const fs::path& run, Installation& installation);

}  // namespace gridmark
