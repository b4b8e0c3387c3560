// The rules for a case's numbers, whether they come from a rubric or from a command line.
#pragma once

#include "lab/rubric.h"

namespace gridmark {

/// A setting is a scalar argument that a case gives, and that is not part of the size, such as `steps`.
bool is_setting(const Function& function, std::size_t index);
std::vector<std::string> setting_names(const Function& function);

/// The least and the greatest value of a setting, whatever the other arguments are.
std::pair<double, double> setting_limits(const Function& function, std::size_t index);

/// Puts a size such as 33x17 into `values`. Returns an error message if the size is not valid.
std::optional<std::string> set_size(const std::string& size, const Function& function, Values& values);

/// Returns an error message if the lab rules these numbers out, or if they give an array no valid shape or values.
/// Throws SetupError if a data file cannot be read.
std::optional<std::string> mistake_in(const Function& function, const Values& values, const std::string& start);

/// "33x17,steps=2". In a lab of several functions, and with a start from lab.yaml, "tiled:33x17,steps=2,skewed".
std::string default_case_name(const Lab& lab, const Case& c, const Values& values);

/// The size that makes `single_case` choose this case's function and start, with these extents.
std::string size_like(const Lab& lab, const Case& c, const std::string& extents);

/// Whether the oracle or the simulator would take minutes on this case, even for a right solution.
bool is_beyond_simulator(const Lab& lab, const Case& c);

/// Makes a case from a command line. `size` reads [FUNCTION:]EXTENTS[,NAME=VALUE]...[,START], as a case's name does.
/// `steps` is 0 for the default, and each setting reads NAME=VALUE. A number that is not given has the lab's default,
/// or else its value in the rubric's smallest case. If all of the rubric's cases have a start, so has this one. The
/// case is `large` if it is too much work for the simulator. Throws SetupError, also for a case too large for a GPU.
Case single_case(const Lab& lab, const Rubric& rubric, const std::string& size, int steps,
                 const std::vector<std::string>& settings);

}  // namespace gridmark
