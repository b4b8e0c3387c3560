#pragma once

#include "lms/sheet.h"
#include "term/gradebook.h"

namespace gridmark {

struct ExportPlan {
  SheetFormat format = SheetFormat::csv;
  std::vector<std::string> labs;  ///< their scores are added up
  ColumnName column;
  std::optional<Roster> sheet;                 ///< only plain CSV can do without
  std::map<std::string, std::string> mapping;  ///< from a student of the run to an id or a name on the sheet
  bool missing_is_zero = false;
  bool scale = true;  ///< to the sheet's maximum
};

struct Exported {
  std::string csv;
  int filled = 0;
  std::vector<std::string> notes;
  std::vector<std::string> left_blank;  ///< who, and why
  bool any_unjudged = false;
};

/// Throws SetupError.
Exported export_grades(const Gradebook& gradebook, const ExportPlan& plan);

/// The columns `student` and `id`. Throws SetupError.
std::map<std::string, std::string> read_mapping(const fs::path& file);
std::string mapping_csv(const std::map<std::string, std::string>& mapping);

}  // namespace gridmark
