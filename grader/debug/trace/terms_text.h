#pragma once

#include <string>

#include "debug/trace/terms.h"

namespace gridmark {

/// Lists the terms of an element's right value, for the end of its trace.
std::string terms_text(const Problem& problem, const Terms& terms);

}  // namespace gridmark
