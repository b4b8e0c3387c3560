#pragma once

#include <optional>
#include <string>
#include <vector>

namespace gridmark {

/// Someone as one source knows them: a download, a roster or an LMS's sheet.
struct Person {
  std::string name;
  std::vector<std::string> ids;  ///< numbers, logins and addresses; Moodle's number is "Participant 7"
  std::string group;
};

/// For each of `people`, who they are among `others`: by id, or else by a name that is unique on both sides.
/// No two get the same one, and a doubt gives nothing.
std::vector<std::optional<std::size_t>> match_people(const std::vector<Person>& people,
                                                     const std::vector<Person>& others);

/// Those whom an id or a name, as someone typed it, could mean.
std::vector<std::size_t> find_people(const std::string& id_or_name, const std::vector<Person>& people);

}  // namespace gridmark
