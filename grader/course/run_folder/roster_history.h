#pragma once

#include "course/run_folder/manifest.h"

namespace gridmark {

/// Makes `people` the manifest's roster. Each keeps the key, the names and the ids that earlier rosters gave them.
/// Anyone who is no longer listed moves to `dropped`.
void replace_roster(const std::vector<Person>& people, Manifest& manifest);

/// Records each person's present group as their group for this lab, so that another lab's roster does not change it.
void set_groups_of(const std::string& lab, Manifest& manifest);

std::vector<Person> people_of(const std::vector<RosterEntry>& entries);

/// The names on the run folder's Moodle accounts. A worksheet's groups are looked for among these.
std::set<std::string> moodle_titles(const Manifest& manifest);

}  // namespace gridmark
