#pragma once

#include "score/result.h"

namespace gridmark {

/// The same verdict and score as `score`, with only as much of the hidden cases as the rubric allows.
Result score_for_student(const Lab& lab, Rubric rubric, Evidence evidence);

}  // namespace gridmark
