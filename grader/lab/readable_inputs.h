// Inputs that a person can follow by hand: small whole numbers in place of the random ones. Arrays that the oracle or a
// file fills stay as they are, since their structure matters. So do those whose range or distribution has no room for
// such numbers.
#pragma once

#include <vector>

#include "lab/problem.h"

namespace gridmark {

/// The arguments, with fillings in this style. `values` are those of a case.
std::vector<Argument> with_input_style(std::vector<Argument> arguments, Values values, InputStyle style);

/// `positions`, unless the results would then overflow or hide mistakes: a stencil does nothing to values that rise
/// evenly. Throws SetupError if the lab cannot take readable inputs at all.
InputStyle readable_style(const Lab& lab, const OracleLibrary& oracle, Case c, std::uint64_t seed);

}  // namespace gridmark
