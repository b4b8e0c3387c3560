#pragma once

#include "score/result.h"

namespace gridmark {

/// Turns evidence into a verdict and points. It is a pure function, so a change of weights or thresholds reruns
/// nothing.
Result score(const Lab& lab, const Rubric& rubric, const Evidence& evidence);

}  // namespace gridmark
