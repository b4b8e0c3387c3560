// Reads the names in each LMS's download, to find whose file each entry is. Each LMS has its own <lms>_names.cpp.
// A `place_` function leaves out, or gives nothing for, a name that is not in its LMS's form.
#pragma once

#include "course/intake/layout.h"

namespace gridmark {

/// Moodle: `<name>_<participant number>_assignsubmission_file[_<file>]`.
std::optional<Placement> place_moodle(const std::string& name, bool is_folder);

/// D2L: `<user id>-<folder id> - <name> - <date>[ - <file>]`.
std::optional<Placement> place_d2l(const std::string& name, bool is_folder);

/// Canvas: `<name>[_LATE]_<user id>_<file id>_<file>`. Group work has the group's name and one member's id. Both the
/// name and the file can hold `_<digits>_`, so some names can be split in several ways, which are called readings.
Placements place_canvas(const FolderListing& listing, const std::vector<Person>& roster);
/// False if the name could as well be an assignment's title with two numbers in it, as in "Lab_3_1_".
bool is_surely_canvas(const Placement& placement);
/// The index of the reading whose id `list` gives to someone of that name, or in a group of that name. An id alone
/// proves nothing, because a student can put anyone's id in the name of their file.
std::optional<std::size_t> confirmed_reading(const std::vector<Person>& readings, const PersonIndex& list);

/// Blackboard: `<title>_<username>_attempt_<time>_<file>`, beside a receipt `<title>_<username>_attempt_<time>.txt`.
/// The title and the username can both hold underscores. `receipts` has each receipt's text, by its file name.
Placements place_blackboard(const FolderListing& listing, const std::map<std::string, std::string>& receipts,
                            const std::vector<Person>& roster);
bool is_blackboard_receipt(const std::string& name);

/// Gradescope lists each folder's students in submission_metadata.yml, whose text this takes. Throws Unreadable.
Placements read_gradescope_metadata(const std::string& text);

}  // namespace gridmark
