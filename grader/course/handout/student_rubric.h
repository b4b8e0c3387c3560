#pragma once

#include "lab/installation.h"
#include "lab/rubric.h"

namespace gridmark {

enum class HiddenCases : std::uint8_t { left_out, kept };

/// The rubric's YAML for students, without its comments, seed or late policy. If hidden cases are left out,
/// `staff_cases` counts them, and a criterion with only hidden cases becomes `staff_only`. Throws SetupError if no case
/// for the simulator would be left.
std::string student_rubric(const Rubric& rubric, HiddenCases hidden);

/// How many hidden cases were left out of this rubric file. Nothing if it is the staff's own, or has them all.
std::optional<int> staff_cases_of(const fs::path& rubric_file);

/// Throws SetupError if `file` is the students' copy of the lab's rubric, which the staff's commands must not use.
void require_staff_rubric(const Installation& installation, const fs::path& file, const std::string& lab);

}  // namespace gridmark
