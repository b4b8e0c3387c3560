#pragma once

#include <map>

#include "people/person.h"
#include "term/final_grade.h"

namespace gridmark {

struct Standing : FinalGrade {
  std::string submitter;  ///< whose results these are: the student's own, or their group's
};

/// One person's line.
struct GradebookRow {
  std::string student;
  Person person;
  std::map<std::string, Standing> labs;  ///< all of the gradebook's
  bool off_roster = false;               ///< there is a roster, and they match no one on it, or several
  std::string remark;
};

struct Gradebook {
  /// The maximum of each lab's final scores: the largest in the class, so anything less had something not measured.
  std::map<std::string, double> labs;
  std::vector<GradebookRow> rows;
};

/// "pass", "fail", "unjudged", "missing" or "excused".
std::string_view status_of(const FinalGrade& grade);

/// The row that a student's key, id or name means. Throws SetupError unless there is exactly one.
const GradebookRow& find_row(const std::vector<GradebookRow>& rows, const std::string& who);

std::string gradebook_csv(const Gradebook& gradebook);

}  // namespace gridmark
