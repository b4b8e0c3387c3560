// Whose file counts for whom.
#pragma once

#include "course/enrolment/class_list.h"

namespace gridmark {

struct CountedAttempt {
  std::string account;  ///< whose results these are
  const StoredAttempt* attempt = nullptr;
  std::string conflict;  ///< why the staff must choose, if several files could count
};

/// For each person of the class list: their own latest work, or else their group's. Nothing if there is none.
std::vector<std::optional<CountedAttempt>> counted_attempts(const std::string& lab, const ClassList& list,
                                                            const Manifest& manifest);

/// The name that a person's work came under, if it may be that of a group whose other members are unknown. Canvas gives
/// a group's file one member's id, and that looks just like a rename.
std::string possible_group_name(const ClassMember& person, const std::string& lab, const ClassList& list,
                                const Manifest& manifest);

}  // namespace gridmark
