// Chooses the attempt that counts for each student, among their own and their group's.
#pragma once

#include "course/enrolment/class_list.h"
#include "course/run_folder/run_folder.h"

namespace gridmark {

struct CountedAttempt {
  std::string account;  ///< the account under which the attempt is graded and its result is stored
  const StoredAttempt* attempt = nullptr;
  std::string conflict;  ///< why the staff must choose, if several files could count
};

/// For each of `list.people`: their own latest work, or else their group's. Nothing if there is neither.
std::vector<std::optional<CountedAttempt>> counted_attempts(const std::string& lab, const ClassList& list,
                                                            const Manifest& manifest);

/// For each of `list.people`: the attempts that may count. The one from `counted_attempts` comes first. Where the best
/// attempt counts, all others of theirs and of their group's follow, without stubs. In a course's other labs, earlier
/// copies of the same file follow, so that a file does not become late by coming again with a later week's work.
std::vector<std::vector<CountedAttempt>> competing_attempts(const std::string& lab, const ClassList& list,
                                                            const RunFolder& run);

/// Where the attempt's result is stored. Nothing if it is not graded, as it is neither the latest nor has a file.
std::optional<SubmissionKey> submission_of(const CountedAttempt& counted, const std::string& lab, const RunFolder& run);

/// The name on a person's Canvas upload if it may be that of a group with unknown members, and otherwise empty. Canvas
/// puts one member's id on a group's file, which looks the same as a student who was renamed.
std::string possible_group_name(const ClassMember& person, const std::string& lab, const ClassList& list,
                                const Manifest& manifest);

/// The submissions that may count for someone in these labs, each once, in a fixed order.
std::vector<SubmissionKey> submissions_to_grade(const RunFolder& run, const std::set<std::string>& labs);

/// A copy of the attempt that counted for a student before a download was imported.
struct EarlierAttempt {
  StoredAttempt attempt;
  /// The account whose attempt is replaced if the staff supply a file for this student. Empty if the attempt is a
  /// group's and can be graded: it then stays the group's, and the staff's file becomes this student's own work.
  std::string account_to_replace;
};

/// By lab and student key, under every key that the student has had.
using EarlierAttempts = std::map<std::pair<std::string, std::string>, EarlierAttempt>;

EarlierAttempts copy_counted_attempts(const ClassList& list, const Manifest& manifest);
/// A line for each student and lab where another attempt counts now.
std::vector<std::string> changes_since(const EarlierAttempts& before, const ClassList& list, const Manifest& manifest,
                                       const std::vector<std::string>& labs);

}  // namespace gridmark
