// Reads lists of people from CSV files (table.h), including Moodle's worksheet (worksheet.h). person.h has the ids and
// names that identify a person, and matching.h finds the same person on two lists.
#pragma once

#include <set>

#include "course/roster/person.h"
#include "course/roster/worksheet.h"

namespace gridmark {

/// A table of people: a plain list, or the grade sheet of an LMS.
struct Roster {
  Table table;
  std::vector<Person> people;
  std::vector<std::size_t> rows;          ///< each person's row in the table; some rows are not a person
  std::vector<WorksheetEntry> worksheet;  ///< one for each person, if the table is Moodle's worksheet

  /// If a worksheet has no group column under a known heading, takes the groups from the column that holds one of
  /// `folder_names`, which are the names in a Moodle download.
  void find_groups(const std::set<std::string>& folder_names);
};

/// Throws SetupError.
Roster read_roster(const fs::path& file);

}  // namespace gridmark
