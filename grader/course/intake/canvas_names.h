// Canvas names a file `<name>[_LATE]_<user id>_<file id>_<file>`. Group work has the group's name and one member's id.
// Both the name and the file can hold `_<digits>_`, so some names can be split in more than one place.
#pragma once

#include "course/intake/layout.h"

namespace gridmark {

Placements place_canvas(const FolderListing& listing, const std::vector<Person>& roster);

/// False where the name could as well be a title with two numbers in it, as in "Lab_3_1_".
bool is_surely_canvas(const Placement& placement);

/// Of the ways to read one name, the one whose id a list gives to someone of that name, or in that group. An id
/// alone shows nothing, since a student can put anyone's in the name of their file.
std::optional<std::size_t> confirmed_reading(const std::vector<Person>& readings, const PersonIndex& list);

}  // namespace gridmark
