// Decides whether an account is a person's or a group's. Canvas and Moodle name a group's work much as they name a
// student's. The number in that name is one member's id in Canvas, and the group's own in Moodle.
#pragma once

#include "course/run_folder/manifest.h"

namespace gridmark {

/// A roster or a sheet, with its groups.
class PeopleList {
 public:
  explicit PeopleList(std::vector<Person> listed);
  /// Takes each entry's groups in all labs.
  explicit PeopleList(const std::vector<RosterEntry>& roster);
  PeopleList(const PeopleList&) = delete;
  PeopleList& operator=(const PeopleList&) = delete;

  /// The key of the group whose name this LMS would spell as `title`. Nothing unless there is exactly one.
  std::optional<std::string> group_titled(const std::string& title, Lms lms) const;
  /// The names of a person's groups, by key. `person` must be an element of `people`.
  const std::map<std::string, std::string>& groups_of(const Person& person) const {
    return groups_[&person - people.data()];
  }
  bool has_groups() const { return !spellings_.empty(); }
  /// The entry with this person's LMS id or, if they have none, with their first id or name. Null unless it is unique.
  const Person* holder(const Person& person) const;

  const std::vector<Person> people;
  const PersonIndex directory;

 private:
  void add_group(std::size_t person, const std::string& name);

  std::vector<std::map<std::string, std::string>> groups_{people.size()};
  std::map<std::string, std::set<std::string>> spellings_, canvas_spellings_;  ///< group keys, by spelling
};

struct GroupRef {
  const PeopleList* list = nullptr;
  std::string key;

  auto operator<=>(const GroupRef&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

struct Owner {
  Person person;                 ///< without any id or name that may not be this person's
  std::vector<GroupRef> groups;  ///< one for each list that knows the account as a group's
};

/// The owner of each account, by the account's key.
std::map<std::string, Owner> find_owners(const Manifest& manifest, const std::vector<const PeopleList*>& lists);

/// Moodle numbers its participants anew in each assignment. If `list` has the numbers of one lab's download and not
/// another's, this adds the missing numbers by matching unique names. It never reuses a number that is in `settled`.
void add_participant_numbers(const Manifest& manifest, const std::vector<Person>& settled, std::vector<Person>& list);

/// True for a title such as "Team 3" or "projectgroup1".
bool looks_like_group(const std::string& title);

}  // namespace gridmark
