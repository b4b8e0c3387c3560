#pragma once

#include "course/enrolment/class_list.h"
#include "course/roster/roster.h"
#include "course/run_folder/run_folder.h"

namespace gridmark {

/// The sheet that is being filled in. It may know people, groups and times that the run does not.
struct ExportSheet {
  const Roster& roster;
  std::vector<Mapping> mappings;
  std::vector<std::string> labs;  ///< those that go into it
};

/// The final grades, from the run's results, roster and adjustments. Throws SetupError if the run is unfinished.
Gradebook build_gradebook(const RunFolder& run, const Installation& installation,
                          const std::vector<Adjustment>& decided,
                          const std::optional<ExportSheet>& sheet = std::nullopt);

}  // namespace gridmark
