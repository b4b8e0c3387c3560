#pragma once

#include "course/roster/person.h"

namespace gridmark {

/// Equal for two spellings of one group's name. Empty for a placeholder, such as "N/A", which is no group.
std::string group_key(const std::string& name);

/// Whether the text ends in a word for a group, as "projectgroup" and "Lab Team" do.
bool ends_in_group_word(const std::string& text);

/// The group "0" is read as no group. Returns whether, by its size and a group "1", it could be a real team.
bool may_number_teams_from_zero(const std::vector<Person>& people);

}  // namespace gridmark
