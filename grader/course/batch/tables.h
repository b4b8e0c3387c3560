#pragma once

#include "course/batch/run_folder.h"
#include "course/gradebook/gradebook.h"
#include "lab/installation.h"

namespace gridmark {

/// Writes gradebook.csv, index.html and each student's feedback.
void write_tables(const Gradebook& gradebook, const RunFolder& run, const Installation& installation);

}  // namespace gridmark
