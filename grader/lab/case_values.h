// The rules for a case's numbers, whether a rubric gives them or a command line.
#pragma once

#include "lab/rubric.h"

namespace gridmark {

/// Whether this argument is a scalar that the size does not give.
bool is_setting(const Lab& lab, std::size_t index);

/// Puts a size such as 33x17 into `values`. Returns what is wrong with it, if anything.
std::optional<std::string> set_size(const std::string& size, const Lab& lab, Values& values);

/// Says which array an `int` could not index, if there is one.
std::optional<std::string> oversized_array(const Lab& lab, const Values& values);

/// "33x17,steps=2"
std::string default_case_name(const Lab& lab, const Values& values);

/// Whether the oracle or the simulator would take minutes on a right solution.
bool is_beyond_simulator(const Lab& lab, const Case& c);

}  // namespace gridmark
