#pragma once

#include "lab/installation.h"

namespace gridmark {

/// A zip for Gradescope: this gridmark, one lab and its rubric with `rubric.seed` in it, and the two scripts that it
/// asks for. It holds no reference, since Gradescope has no GPU to time one on.
std::string autograder_zip(const Installation& installation, const Lab& lab, const Rubric& rubric);

}  // namespace gridmark
