#pragma once

#include "lab/rubric.h"

namespace gridmark {

/// Makes a case from a command line, with random inputs. `steps` is 0 for the default, and each setting reads
/// NAME=VALUE. A number that is not given has the lab's default, or else its value in the rubric's smallest case. The
/// case is `large` if it is too much work for the simulator. Throws SetupError, also for a case too large for a GPU.
Case single_case(const Lab& lab, const Rubric& rubric, const std::string& size, int steps,
                 const std::vector<std::string>& settings);

}  // namespace gridmark
