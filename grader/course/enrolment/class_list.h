// Works out who is in the class, by joining the downloads' accounts with the roster and with a sheet being exported.
// account_owners.h tells a person's account from a group's, and counted_attempt.h chooses the attempt that counts for
// each person. Nothing here is stored, so the answer does not depend on the order in which downloads came.
#pragma once

#include "course/gradebook/gradebook.h"
#include "course/run_folder/manifest.h"

namespace gridmark {

/// One person, and the accounts whose work may count for them.
struct ClassMember : Student {
  std::vector<std::string> accounts;        ///< the keys of their own accounts, without their groups'
  std::vector<std::size_t> groups;          ///< in the class list
  std::optional<std::size_t> roster_entry;  ///< their index in the present roster
  Person as_listed;                         ///< what the roster and the sheet say of them
  bool mapped = false;                      ///< the staff have said with --map who they are on the sheet
};

struct Group {
  std::vector<std::string> accounts;  ///< the accounts that carry the group's name
  std::vector<std::size_t> members;   ///< in the class list
  bool shares_members_files = false;  ///< one member's file counts for all; true for a roster's groups
  std::string lab;                    ///< groups can change from lab to lab, so each is for one lab
};

/// A line of `export --map`: the id on the sheet of a student who could not be matched automatically.
struct Mapping {
  std::string student, id;
  bool is_saved = false;  ///< it was given for an earlier export, and so may be for another sheet
};

struct ClassList {
  std::vector<ClassMember> people;  ///< ordered by key
  std::vector<Group> groups;
  std::map<std::string, Person> owners;  ///< by account key, for the accounts that are not a group's
  std::vector<std::string> notes;
};

/// Everyone in the downloads, on the roster or on the sheet, each once. A later mapping for a student replaces an
/// earlier one. Throws SetupError for a new mapping that matches no one.
ClassList make_class_list(const Manifest& manifest, const std::vector<Person>& sheet = {},
                          const std::vector<Mapping>& mappings = {});

}  // namespace gridmark
