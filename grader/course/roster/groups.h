#pragma once

#include "course/roster/person.h"

namespace gridmark {

/// Equal for two spellings of one group's name. Empty for a placeholder, such as "N/A", which is no group.
std::string group_key(const std::string& name);

/// Whether the text ends in a word for a group, as "projectgroup" and "Lab Team" do.
bool ends_in_group_word(const std::string& text);

/// The label 0 is read as no group. This says whether it could as well be a team beside a team 1, by its size.
bool may_number_teams_from_zero(const std::vector<Person>& people);

}  // namespace gridmark
