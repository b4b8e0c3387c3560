#pragma once

#include "course/gradebook/gradebook.h"
#include "course/run_folder/run_folder.h"

namespace gridmark {

/// What a student is told of one lab: their grade, and only as much of the hidden cases as the rubric allows.
std::string lab_feedback(const LabGrade& grade, const Lab& lab, const Rubric& rubric, const RunFolder& run);

}  // namespace gridmark
