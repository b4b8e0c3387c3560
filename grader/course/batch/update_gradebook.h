#pragma once

#include "course/gradebook/gradebook.h"
#include "course/run_folder/run_folder.h"

namespace gridmark {

/// Writes gradebook.csv, index.html and each student's feedback.
void write_gradebook(const Gradebook& gradebook, const RunFolder& run, const Installation& installation);

struct GradeChange {
  std::string student, lab;
  LabGrade before, after;
};

/// Stores the adjustments in the run folder and writes the gradebook again. Returns one change for each adjustment.
/// Throws SetupError, before it writes anything, if an adjustment names an unknown student or lab.
std::vector<GradeChange> adjust_grades(const RunFolder& run, const Installation& installation,
                                       std::vector<Adjustment> wanted);

}  // namespace gridmark
