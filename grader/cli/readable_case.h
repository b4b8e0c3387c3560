#pragma once

#include "cli/console.h"
#include "judge/submission/backends.h"

namespace gridmark {

/// Gives the case readable inputs, and says in a note how to read them. Throws SetupError for a large case.
void make_readable(Case& c, const Backends& backends, const Lab& lab, const Rubric& rubric, Console& console);

/// Throws SetupError if the case has readable inputs and is only sampled.
void require_whole_if_readable(const Case& c);

}  // namespace gridmark
