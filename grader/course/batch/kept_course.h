// A run folder is graded by its own copy of course.yaml, so that later commands need no --course.
#pragma once

#include "course/run_folder/run_folder.h"

namespace gridmark {

/// Makes the course.yaml that the user gave, if any, the run's course, and writes nothing. Throws SetupError if it is
/// wrong.
void adopt_course(const Installation& installation, RunFolder& run);

/// Copies the adopted course.yaml into the run folder, with the files of the labs that are yet to be graded. The caller
/// saves the manifest.
void keep_course_file(const Installation& installation, RunFolder& run);

/// A line for each of these files of the run's course/ whose original now differs. The paths are relative to course/.
std::vector<std::string> stale_copies(const Installation& installation, const RunFolder& run,
                                      const std::vector<fs::path>& files);

}  // namespace gridmark
