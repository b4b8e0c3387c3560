#pragma once

#include <map>

#include "course/gradebook/final_grade.h"
#include "course/roster/matching.h"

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

/// One person of a run.
struct Student {
  std::string student;  ///< their present key
  Person person;
  std::vector<std::string> keys;  ///< every key that they have had; none if the run does not know them
  RosterStatus roster_status = RosterStatus::listed;
  std::optional<std::size_t> sheet_entry;  ///< their index among the people of the sheet that is being filled in
};

/// One person's line.
struct GradebookRow : Student {
  std::map<std::string, LabGrade> labs;  ///< all of the gradebook's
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

/// Finds a student by a key of theirs, present or past, or else by an id or a name.
class StudentIndex {
 public:
  template <class Row>
  explicit StudentIndex(const std::vector<Row>& rows) : people_(people_of(rows)), directory_(people_) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      keys_.push_back(rows[i].student);
      for (const std::string& key : rows[i].keys) {
        // A present key is not overruled by someone else's past one.
        if (!by_key_.emplace(key, i).second && key == rows[i].student) by_key_[key] = i;
      }
    }
  }
  StudentIndex(const StudentIndex&) = delete;
  StudentIndex& operator=(const StudentIndex&) = delete;

  /// Nothing if it means no one. Throws SetupError if it could mean several.
  std::optional<std::size_t> find(const std::string& who) const;
  /// Throws SetupError unless it means exactly one.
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
