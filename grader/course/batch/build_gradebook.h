#pragma once

#include "course/enrolment/class_list.h"
#include "course/roster/roster.h"
#include "course/run_folder/run_folder.h"

namespace gridmark {

/// The LMS's grade sheet that `export` is filling in. It may have people, groups and times that the run folder lacks.
struct ExportSheet {
  const Roster& roster;
  std::vector<Mapping> mappings;
  std::vector<std::string> labs;  ///< the labs that are exported
};

/// The final grades, from the stored results and the adjustments `decided`. Throws SetupError if grading is unfinished.
Gradebook build_gradebook(const RunFolder& run, const Installation& installation,
                          const std::vector<Adjustment>& decided,
                          const std::optional<ExportSheet>& sheet = std::nullopt);

}  // namespace gridmark
