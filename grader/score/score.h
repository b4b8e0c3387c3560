#pragma once

#include "score/result.h"

namespace gridmark {

/// A pure function: new weights or thresholds need no new run.
Result score(const Lab& lab, const Rubric& rubric, const Evidence& evidence);

}  // namespace gridmark
