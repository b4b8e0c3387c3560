// A lab's text is Markdown. Its section on grading is generated from the rubric, so that the two cannot disagree.
#pragma once

#include <string>

#include "lab/rubric.h"

namespace gridmark {

/// Replaces what stands between the lines `<!-- rubric -->` and `<!-- /rubric -->` with the rubric's criteria,
/// tolerance, limits and visible cases. Hidden cases are only counted. A text without the marks comes back
/// unchanged. Throws SetupError if the first mark is not closed.
std::string with_rubric(const std::string& lab_text, const Lab& lab, const Rubric& rubric);

}  // namespace gridmark
