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

}  // namespace gridmark
