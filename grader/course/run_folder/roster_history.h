#pragma once

#include "course/run_folder/manifest.h"

namespace gridmark {

/// Makes these people the run's roster, in their order. Each keeps the key, the names and the ids that earlier rosters
/// gave them, and whoever is no longer listed is remembered as dropped.
void replace_roster(const std::vector<Person>& people, Manifest& manifest);

/// Makes the present roster's groups those of the lab. A roster that comes with another lab then leaves them alone.
void set_groups_of(const std::string& lab, Manifest& manifest);

std::vector<Person> people_of(const std::vector<RosterEntry>& entries);

}  // namespace gridmark
