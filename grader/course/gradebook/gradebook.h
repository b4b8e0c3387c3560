// The class's grades as data: a row for each student, with a grade for each lab. final_grade.h turns a raw score into a
// final one, by the staff's adjustments (adjustments.h) and the late penalty (late_penalty.h). batch/build_gradebook.h
// fills in the rows from a run folder.
#pragma once

#include <map>

#include "course/gradebook/best_attempt.h"
#include "course/roster/matching.h"

namespace gridmark {

struct LabGrade : FinalGrade {
  std::string submitter;       ///< the account whose result this is: the student's own, or their group's
  std::string conflict;        ///< why the staff must choose, if several files could count
  bool is_stub = false;        ///< the file that counts is the untouched stub
  std::string hold;            ///< why the grade must not be exported, if it may be out of date or not the best
  std::string possible_group;  ///< the name on the upload, if it may be that of a group with unknown members
  bool may_be_beaten = false;  ///< by an attempt that is not settled; `hold` says which
  std::string earlier_source;  ///< the digest of the file that counts, unless that is the submitter's latest
};

enum class RosterStatus : std::uint8_t {
  listed,      ///< they are on the roster, or there is no roster
  unmatched,   ///< they match no one on the roster, or several
  dropped,     ///< they were only on an earlier roster
  sheet_only,  ///< only the sheet that is being filled in knows them
};

struct Student {
  std::string student;  ///< their present key
  Person person;
  std::vector<std::string> keys;  ///< every key that they have had; empty if only the sheet knows them
  RosterStatus roster_status = RosterStatus::listed;
  std::optional<std::size_t> sheet_entry;  ///< their index among the people of the sheet that is being filled in
};

struct GradebookRow : Student {
  std::map<std::string, LabGrade> labs;  ///< an entry for each of the gradebook's labs
  std::string remark;
  SlipBalance slip_days_left;
};

struct Gradebook {
  /// Each lab's maximum final score. A row has a lower maximum if one of its cases could not be measured.
  std::map<std::string, double> labs;
  std::vector<std::string> order;        ///< of the labs in the term
  std::vector<std::string> ranked_labs;  ///< those with a leaderboard
  int slip_days = 0;                     ///< that each student has for the term
  std::vector<GradebookRow> rows;
  std::vector<Adjustment> adjustments;  ///< the adjustments in force, each under its student's present key
  std::vector<std::string> stray_work;  ///< files that could be work, and are no student's
  bool has_doubtful_group = false;      ///< see `may_number_teams_from_zero`
  std::vector<std::string> notes;       ///< for the staff
};

/// "pass", "fail", "unjudged", "missing" or "excused".
std::string_view status_of(const FinalGrade& grade);

std::string gradebook_csv(const Gradebook& gradebook);

/// Finds a student's row by a present or past key, or else by an id or a name.
class StudentIndex {
 public:
  template <class Row>
  explicit StudentIndex(const std::vector<Row>& rows) : people_(people_of(rows)), directory_(people_) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      keys_.push_back(rows[i].student);
      for (const std::string& key : rows[i].keys) {
        // One student's present key wins over another's past key.
        if (!by_key_.emplace(key, i).second && key == rows[i].student) by_key_[key] = i;
      }
    }
  }
  StudentIndex(const StudentIndex&) = delete;
  StudentIndex& operator=(const StudentIndex&) = delete;

  /// Nothing if `who` matches no one. Throws SetupError if it matches several.
  std::optional<std::size_t> find(const std::string& who) const;
  /// Throws SetupError unless `who` matches exactly one student.
  std::size_t at(const std::string& who) const;

 private:
  template <class Row>
  static std::vector<Person> people_of(const std::vector<Row>& rows) {
    std::vector<Person> people;
    people.reserve(rows.size());
    for (const Student& row : rows) people.push_back(row.keys.empty() ? Person() : row.person);
    return people;
  }

  std::vector<Person> people_;
  PersonIndex directory_;
  std::vector<std::string> keys_;
  std::map<std::string, std::size_t> by_key_;
};

}  // namespace gridmark
