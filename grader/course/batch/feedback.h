#pragma once

#include "course/batch/run_folder.h"
#include "course/gradebook/gradebook.h"

namespace gridmark {

/// What a student is told of one lab: their grade, and only as much of the hidden cases as the rubric allows.
std::string lab_feedback(const Standing& standing, const Lab& lab, const Rubric& rubric, const RunFolder& run);

}  // namespace gridmark
