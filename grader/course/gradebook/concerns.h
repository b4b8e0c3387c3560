// What in a gradebook needs a person. `grade` prints some of this, and the class page opens with all of it.
#pragma once

#include "course/gradebook/gradebook.h"

namespace gridmark {

/// Those up to `staff_points` leave a grade without a score, or not final.
enum class ConcernKind : std::uint8_t {
  unjudged,
  conflict,
  lateness,
  held,
  partly_judged,
  staff_points,
  untimed,
  late_doubt,
  possible_group,
  stub,
  roster,
  stray_work,
  run_note,
  no_file,
};

constexpr bool keeps_grade_open(ConcernKind kind) { return kind <= ConcernKind::staff_points; }

struct Concern {
  ConcernKind kind;
  std::string why;
  const GradebookRow* row = nullptr;  ///< null if it is about no one student
  std::string lab;                    ///< empty if it is about no one lab
};

/// The doubts about whose work a grade is for, which attempt counts, and how late that is.
std::vector<Concern> doubts_of(const LabGrade& grade);

/// Sorted by kind. A grade that the staff have set or excused has none. They point into `gradebook`.
std::vector<Concern> concerns_of(const Gradebook& gradebook);

}  // namespace gridmark
