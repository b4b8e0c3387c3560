#pragma once

#include "course/gradebook/gradebook.h"
#include "course/lms/export_log.h"
#include "course/lms/sheet.h"

namespace gridmark {

struct ExportPlan {
  SheetFormat format = SheetFormat::csv;
  std::vector<std::string> labs;  ///< their scores are added up
  ColumnName column;
  bool missing_is_zero = false;
  bool scale = true;       ///< to the sheet's maximum
  bool overwrite = false;  ///< excusals too, and grades that the run did not export
};

struct Exported {
  std::string csv;
  int filled = 0;
  std::vector<std::string> notes;
  std::vector<std::string> changes;     ///< each cell that differs from the sheet's
  std::vector<std::string> left_blank;  ///< who, and why
  bool any_waiting = false;             ///< a grade is unjudged, or waits for the staff to say when the work came
};

/// A plain table of the run's own.
Exported export_table(const Gradebook& gradebook, ExportPlan plan);

/// Fills in an LMS's sheet, which the gradebook must have been read with, and adds what it wrote to the log. Throws
/// SetupError.
Exported export_to_sheet(const Gradebook& gradebook, const ExportPlan& plan, const Roster& sheet, ExportLog& log);

}  // namespace gridmark
