#pragma once

#include "course/gradebook/gradebook.h"
#include "course/lms/export_log.h"
#include "course/lms/sheet.h"

namespace gridmark {

/// What goes into one column.
struct ExportPlan {
  SheetFormat format = SheetFormat::csv;
  std::vector<std::string> labs;  ///< their scores are added up
  ColumnName column;
  bool missing_is_zero = false;
  bool scale = true;            ///< to the sheet's maximum
  bool overwrite = false;       ///< also replace excusals, and grades that were not exported from this run folder
  bool is_one_of_each = false;  ///< the export gives each lab a column of its own
};

struct Exported {
  std::string csv;
  int filled = 0;
  std::vector<std::string> notes;
  std::vector<std::string> changes;     ///< each cell that differs from the sheet's
  std::vector<std::string> left_blank;  ///< a line for each student without a grade, with the reason
  bool any_waiting = false;             ///< a grade is unjudged, or waits for the staff to say when the work came
};

/// A plain CSV table of the scores, for use without an LMS's sheet. `plans` must not be empty.
Exported export_table(const Gradebook& gradebook, std::vector<ExportPlan> plans);

/// Fills in the sheet that the gradebook was built with, and adds each grade to the log. Throws SetupError.
Exported export_to_sheet(const Gradebook& gradebook, const std::vector<ExportPlan>& plans, const Roster& sheet,
                         ExportLog& log);

}  // namespace gridmark
