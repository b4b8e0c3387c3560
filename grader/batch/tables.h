#pragma once

#include "batch/run_folder.h"
#include "examine/installation.h"
#include "term/gradebook.h"

namespace gridmark {

/// The final grades, from the run's results, roster and adjustments. Throws SetupError if the run is unfinished.
Gradebook read_gradebook(const RunFolder& run, const Installation& installation,
                         const std::vector<Adjustment>& decided);

/// Writes gradebook.csv, index.html and each student's feedback.
void write_tables(const Gradebook& gradebook, const RunFolder& run, const Installation& installation);

}  // namespace gridmark
