#pragma once

#include "batch/run_folder.h"
#include "examine/installation.h"
#include "term/gradebook.h"

namespace gridmark {

/// Writes gradebook.csv, index.html and each student's feedback.
void write_tables(const Gradebook& gradebook, const RunFolder& run, const Installation& installation);

}  // namespace gridmark
