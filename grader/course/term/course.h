// A course's course.yaml: the term's labs in order, and the rules for their deadlines and attempts. docs/grading.md has
// its keys.
#pragma once

#include "lab/installation.h"

namespace gridmark {

constexpr const char* kCourseFile = "course.yaml";

enum class AttemptRule : std::uint8_t { latest, best };

constexpr auto enum_names(AttemptRule /*tag*/) { return std::to_array<std::string_view>({"latest", "best"}); }

/// The parts of a late policy that one file gives.
struct LateRules {
  std::optional<Moment> due;
  std::optional<double> percent_per_day, most_percent;
  std::optional<int> grace_minutes, assume_days;
  std::optional<std::string> zone;
};

/// One lab of the term. It has the term's settings wherever its own entry has none.
struct CourseLab {
  std::string id;
  LateRules late;
  AttemptRule attempt = AttemptRule::latest;
  int most_slip_days = 0;
  bool leaderboard = false;
  std::string column;  ///< the title of its column in the LMS; empty to find that by the lab's name
};

struct Course {
  fs::path file;  ///< empty if there is no course.yaml
  std::vector<CourseLab> labs;
  int slip_days = 0;  ///< for each student, over the whole term

  bool lists(const std::string& lab) const;
  /// None of the term's settings apply to a lab that it does not list.
  CourseLab lab(const std::string& id) const;
  std::vector<std::string> lab_ids() const;
  /// The listed labs in the term's order, and then the others as they came.
  std::vector<std::string> in_order(std::vector<std::string> ids) const;

  /// Joins the rubric's `late` with the course's. Throws SetupError if they disagree, or leave the penalty open.
  std::optional<LatePolicy> late_policy(const std::string& lab, const Rubric& rubric) const;
};

/// The course.yaml in a folder, or an empty course if it has none. If `known_labs` is given, the course may list only
/// those. Throws SetupError.
Course read_course(const fs::path& folder, const std::vector<std::string>& known_labs = {});
/// The course.yaml in the installation's course folder. Throws SetupError.
Course course_of(const Installation& installation);

/// "2031-03-04 23:59 (America/New_York)", or empty if course.yaml gives the lab no due time.
std::string due_text(const CourseLab& lab);
/// A course.yaml for students. It has only these labs, and no comments, penalties or columns.
std::string student_course(const Course& course, const std::vector<std::string>& labs);

}  // namespace gridmark
