// The rules for a case's numbers, whether they come from a rubric or from a command line.
#pragma once

#include "lab/rubric.h"

namespace gridmark {

/// A setting is a scalar argument that is not part of the size, such as `steps`.
bool is_setting(const Lab& lab, std::size_t index);
std::vector<std::string> setting_names(const Lab& lab);

/// Puts a size such as 33x17 into `values`. Returns an error message if the size is not valid.
std::optional<std::string> set_size(const std::string& size, const Lab& lab, Values& values);

/// Returns an error message if an array has more elements than an `int` can index.
std::optional<std::string> oversized_array(const Lab& lab, const Values& values);

/// "33x17,steps=2"
std::string default_case_name(const Lab& lab, const Values& values);

/// Whether the oracle or the simulator would take minutes on this case, even for a right solution.
bool is_beyond_simulator(const Lab& lab, const Case& c);

/// Makes a case from a command line, with random inputs. `steps` is 0 for the default, and each setting reads
/// NAME=VALUE. A number that is not given has the lab's default, or else its value in the rubric's smallest case. The
/// case is `large` if it is too much work for the simulator. Throws SetupError, also for a case too large for a GPU.
Case single_case(const Lab& lab, const Rubric& rubric, const std::string& size, int steps,
                 const std::vector<std::string>& settings);

}  // namespace gridmark
