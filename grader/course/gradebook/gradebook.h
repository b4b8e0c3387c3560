#pragma once

#include <map>

#include "course/gradebook/final_grade.h"
#include "course/gradebook/student_index.h"

namespace gridmark {

struct LabGrade : FinalGrade {
  std::string submitter;  ///< whose results these are: the student's own, or their group's
  std::string conflict;   ///< why the staff must choose, if several files could count and they have not settled it
  bool is_stub = false;   ///< the file that counts is the untouched stub
  std::string hold;       ///< why it must not be exported, if the sheet shows that it may be out of date
  std::string
      possible_group;  ///< the name that it came under, if that may be a group's whose other members are unknown
};

enum class RosterStatus : std::uint8_t {
  listed,      ///< or there is no roster
  unmatched,   ///< they match no one on it, or several
  dropped,     ///< they were on an earlier one
  sheet_only,  ///< only the sheet that is being filled in knows them
};

/// One person's line.
struct GradebookRow : Student {
  std::map<std::string, LabGrade> labs;  ///< all of the gradebook's
  RosterStatus roster_status = RosterStatus::listed;
  std::optional<std::size_t> sheet_entry;  ///< who they are among the people of the sheet that is being filled in
  std::string remark;
};

struct Gradebook {
  /// The maximum of each lab's final scores. A row with less had something that was not measured.
  std::map<std::string, double> labs;
  std::vector<GradebookRow> rows;
  std::vector<Adjustment> adjustments;  ///< those in force, each under its row's key
  std::vector<std::string> stray_work;  ///< files that could be work, and are no student's
  bool has_doubtful_group = false;      ///< see `may_number_teams_from_zero`
  std::vector<std::string> notes;       ///< for the staff
};

/// "pass", "fail", "unjudged", "missing" or "excused".
std::string_view status_of(const FinalGrade& grade);

std::string gradebook_csv(const Gradebook& gradebook);

}  // namespace gridmark
