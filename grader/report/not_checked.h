#pragma once

#include "score/result.h"

namespace gridmark {

/// A line that says what this check could not judge, and what it takes to judge that. Empty if it judged everything.
/// `staff_cases` is the number of hidden cases that were left out of the rubric, if it comes from a handout.
std::string what_remains(const Rubric& rubric, std::optional<int> staff_cases, const Evidence& evidence,
                         const Result& result);

}  // namespace gridmark
