// Moodle's grading worksheet, whose headings are in the language of whoever downloaded it.
#pragma once

#include "course/roster/table.h"
#include "support/datetime.h"

namespace gridmark {

/// What a worksheet's row says of a submission.
struct WorksheetEntry {
  std::optional<Moment> submitted, extension;
  std::string unread_time;  ///< the cell, if it has a time that cannot be read
  bool marked_late = false;
  bool has_unread_extension = false;
  bool is_unsubmitted = false;  ///< the status says that nothing is handed in, even if there is a time
};

/// Whether these are a worksheet's headings, in any language.
bool has_worksheet_header(const Table& table);
/// The column of "Participant 7" or "Teilnehmer/in7".
std::optional<std::size_t> participant_column(const Table& table);
std::optional<std::size_t> worksheet_grade_column(const Table& table);

/// One for each of the table's rows.
std::vector<WorksheetEntry> read_worksheet(const Table& table);

}  // namespace gridmark
