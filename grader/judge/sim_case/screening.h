#pragma once

#include <span>

#include "judge/sim_case/sim_program.h"

namespace gridmark {

/// For a build of several variants. Returns the first of `variants` that has no error in any of the rubric's cases.
std::optional<std::size_t> first_without_error(SimProgram& program, std::span<const std::size_t> variants);

}  // namespace gridmark
