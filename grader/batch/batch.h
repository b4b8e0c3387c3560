#pragma once

#include "batch/class_folder.h"
#include "batch/gradebook.h"
#include "batch/run_folder.h"
#include "examine/examiner.h"

namespace gridmark {

/// Called after each result is stored, by one thread at a time.
using OnGraded = std::function<void(const Handin& handin, const Result& result)>;

/// Grades every handin, `jobs` at a time, and writes the run's results and tables.
Gradebook grade_class(const Intake& intake, const std::map<std::string, Examiner>& examiners, const RunFolder& run,
                      int jobs, const OnGraded& on_graded);

}  // namespace gridmark
