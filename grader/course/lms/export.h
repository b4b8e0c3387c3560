// Exports grades to an LMS by filling in a grade sheet that came from that LMS. sheet.h finds the column in each LMS's
// format, fill_grades.h decides what goes in each cell, and export_log.h remembers what earlier exports wrote.
#pragma once

#include "course/lms/fill_grades.h"
#include "course/run_folder/run_folder.h"

namespace gridmark {

enum class Columns : std::uint8_t { one_for_each_lab, one_for_the_sum };

struct ExportRequest {
  ExportPlan plan;                 ///< without its column; no labs means all of the run folder's
  std::string column;              ///< the column's title; if empty, the column is found by the labs' names
  std::string sheet;               ///< the LMS's grade sheet; if empty, a plain table is made
  std::string mapping;             ///< a CSV file with the columns `student` and `id`; may be empty
  std::optional<Columns> columns;  ///< by default one for each lab if the run has a course.yaml, and no title is given
};

/// Throws SetupError.
Exported export_grades(const RunFolder& run, const Installation& installation, const ExportRequest& request);

}  // namespace gridmark
