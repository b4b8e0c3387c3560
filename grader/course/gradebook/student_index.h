#pragma once

#include <map>

#include "course/roster/matching.h"

namespace gridmark {

/// One person of a run.
struct Student {
  std::string student;  ///< their present key
  Person person;
  std::vector<std::string> keys;  ///< every key that they have had; none if the run does not know them
};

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
