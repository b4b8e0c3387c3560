#pragma once

#include <set>

#include "course/roster/person.h"
#include "course/roster/worksheet.h"

namespace gridmark {

/// A table of people: a plain list, or the grade sheet of an LMS.
struct Roster {
  Table table;
  std::vector<Person> people;
  std::vector<std::size_t> rows;          ///< each person's, in the table; some rows are no one's
  std::vector<WorksheetEntry> worksheet;  ///< each person's, if it is Moodle's worksheet

  /// For a worksheet whose group column has a heading that gridmark does not know: takes the column that holds one of
  /// these names, which are those of a download's folders.
  void find_groups(const std::set<std::string>& folder_names);
};

/// Throws SetupError.
Roster read_roster(const fs::path& file);

}  // namespace gridmark
