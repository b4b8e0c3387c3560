#pragma once

#include "course/gradebook/gradebook.h"
#include "course/run_folder/run_folder.h"

namespace gridmark {

/// Writes gradebook.csv, index.html and each student's feedback.
void write_gradebook(const Gradebook& gradebook, const RunFolder& run, const Installation& installation);

/// A line for each final score in the run folder's gradebook.csv that is different in `gradebook`.
std::vector<std::string> changed_scores(const Gradebook& gradebook, const RunFolder& run);

struct GradeChange {
  std::string student, lab;
  LabGrade before, after;
};

/// Stores the adjustments in the run folder and writes the gradebook again. Returns one change for each adjustment,
/// and one for each other grade that moves with the slip days. Throws SetupError, before it writes anything, if an
/// adjustment names an unknown student or lab.
std::vector<GradeChange> adjust_grades(const RunFolder& run, const Installation& installation,
                                       std::vector<Adjustment> wanted);

}  // namespace gridmark
