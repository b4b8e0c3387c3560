// Who is who in a run. It is worked out afresh from all that the run has been told, so it does not depend on the order
// of the commands that told it.
#pragma once

#include "course/gradebook/gradebook.h"
#include "course/run_folder/manifest.h"

namespace gridmark {

/// One person, and the accounts whose work may count for them.
struct ClassMember : Student {
  std::vector<std::string> accounts;        ///< their own
  std::vector<std::size_t> groups;          ///< in the class list
  std::optional<std::size_t> roster_entry;  ///< their index in the present roster
  Person as_listed;                         ///< what the roster and the sheet say of them
  bool mapped = false;                      ///< the staff have said who they are on the sheet
};

struct Group {
  std::vector<std::string> accounts;  ///< those under its own name
  std::vector<std::size_t> members;   ///< in the class list
  bool shares_members_files = false;  ///< a roster's groups do
  std::string lab;                    ///< the one that it is for
};

/// What the staff say of a student who does not match: who they are on the sheet.
struct Mapping {
  std::string student, id;
  bool is_saved = false;  ///< from an earlier export, so it may be for another sheet
};

struct ClassList {
  std::vector<ClassMember> people;  ///< ordered by key
  std::vector<Group> groups;
  std::map<std::string, Person> owners;  ///< by account, for those that are a person's
  std::vector<std::string> notes;
};

/// Joins the downloads with the roster, and with a sheet if there is one. Everyone in any of them is there once. Throws
/// SetupError for a mapping that matches no one.
ClassList make_class_list(const Manifest& manifest, const std::vector<Person>& sheet = {},
                          const std::vector<Mapping>& mappings = {});

}  // namespace gridmark
