#pragma once

#include "lab/rubric.h"

namespace gridmark {

/// A seed for the rubric's inputs that cannot be worked out without `secret`. It is small enough for a rubric's `seed`.
std::uint64_t private_seed(const std::string& secret, const Lab& lab, const Rubric& rubric);

/// Makes a rubric's inputs private, and gives each hidden case of the simulator's a twin at odd sizes near its own.
/// Both follow from `secret`, and neither can be worked out from the rubric.
void apply_course_seed(const std::string& secret, const Lab& lab, Rubric& rubric);

}  // namespace gridmark
