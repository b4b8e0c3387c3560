#pragma once

#include "lab/installation.h"

namespace gridmark {

/// A zip for Gradescope: this gridmark, one lab, its rubric with `rubric.seed` written in, and the two scripts that
/// Gradescope runs. It holds no reference, because Gradescope has no GPU to time one on.
std::string autograder_zip(const Installation& installation, const Lab& lab, const Rubric& rubric);

}  // namespace gridmark
