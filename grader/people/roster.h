#pragma once

#include "people/person.h"
#include "people/table.h"

namespace gridmark {

/// A table of people: a plain list, or the grade sheet of Canvas, Moodle or D2L.
struct Roster {
  Table table;
  std::vector<Person> people;
  std::vector<std::size_t> rows;  ///< each person's, in the table; some rows are no one's
};

/// Throws SetupError.
Roster read_roster(const fs::path& file);

/// The column of a Moodle worksheet's "Participant 7", in whatever language.
std::optional<std::size_t> participant_column(const Table& table);

}  // namespace gridmark
