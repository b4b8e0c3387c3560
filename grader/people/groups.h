#pragma once

#include <string>

namespace gridmark {

/// Equal for two spellings of one group's name. Empty for a placeholder, such as "N/A", which is no group.
std::string group_key(const std::string& name);

/// Whether the text ends in a word for a group, as "projectgroup" and "Lab Team" do.
bool ends_in_group_word(const std::string& text);

}  // namespace gridmark
