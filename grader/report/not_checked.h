#pragma once

#include "score/result.h"

namespace gridmark {

/// A line that says what this check could not judge, and which run will. Empty if it judged everything.
/// `staff_cases` is set for a handout's rubric.
std::string what_remains(const Rubric& rubric, std::optional<int> staff_cases, const Evidence& evidence,
                         const Result& result);

}  // namespace gridmark
