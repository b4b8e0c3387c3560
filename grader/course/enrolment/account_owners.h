// Whether an account is a person's or a group's. Canvas and Moodle name a group's work much as they name a student's,
// and the number that they give it is one member's id, or the group's own.
#pragma once

#include "course/run_folder/manifest.h"

namespace gridmark {

/// A roster or a sheet, with its groups.
class PeopleList {
 public:
  explicit PeopleList(std::vector<Person> listed);
  /// It has the groups of every lab.
  explicit PeopleList(const std::vector<RosterEntry>& roster);
  PeopleList(const PeopleList&) = delete;
  PeopleList& operator=(const PeopleList&) = delete;

  /// The key of the one group that an LMS would give this title.
  std::optional<std::string> group_titled(const std::string& title, Lms lms) const;
  /// The keys of the groups of one of `people`, each with its name.
  const std::map<std::string, std::string>& groups_of(const Person& person) const {
    return groups_[&person - people.data()];
  }
  bool has_groups() const { return !spellings_.empty(); }
  /// The one entry with this person's LMS id or, if they have none, with an id or a name of theirs.
  const Person* holder(const Person& person) const;

  const std::vector<Person> people;
  const PersonIndex directory;

 private:
  void add_group(std::size_t person, const std::string& name);

  std::vector<std::map<std::string, std::string>> groups_{people.size()};
  std::map<std::string, std::set<std::string>> spellings_, canvas_spellings_;  ///< to the groups' keys
};

struct GroupRef {
  const PeopleList* list = nullptr;
  std::string key;

  auto operator<=>(const GroupRef&) const = default;  // NOLINT(modernize-use-nullptr): it means the compiler's own 0
};

struct Owner {
  Person person;                 ///< without the ids and the name that cannot be trusted to be a person's
  std::vector<GroupRef> groups;  ///< on each list that knows it as a group's
};

/// By account.
std::map<std::string, Owner> find_owners(const Manifest& manifest, const std::vector<const PeopleList*>& lists);

/// Moodle numbers its participants anew in each assignment. Where a list has the numbers of one lab's download and not
/// another's, this gives its people their numbers in the other, by names that are unique on both sides. It leaves the
/// numbers that `settled` has.
void add_participant_numbers(const Manifest& manifest, const std::vector<Person>& settled, std::vector<Person>& list);

/// "Team 3", "projectgroup1".
bool looks_like_group(const std::string& title);

}  // namespace gridmark
