#pragma once

#include "lab/rubric.h"

namespace gridmark {

/// A seed for the rubric's inputs that cannot be worked out without `secret`. It is small enough for a rubric's `seed`.
std::uint64_t private_seed(const std::string& secret, const Lab& lab, const Rubric& rubric);

/// Derives the rubric's seed from `secret`, and adds to each hidden case of the simulator a variant with odd extents
/// near its own. Neither the inputs nor the new sizes can be worked out from the rubric alone.
void apply_course_seed(const std::string& secret, const Lab& lab, Rubric& rubric);

}  // namespace gridmark
