#pragma once

#include "course/gradebook/gradebook.h"
#include "course/run_folder/run_folder.h"
#include "lab/installation.h"

namespace gridmark {

/// Writes gradebook.csv, index.html and each student's feedback.
void write_gradebook(const Gradebook& gradebook, const RunFolder& run, const Installation& installation);

}  // namespace gridmark
