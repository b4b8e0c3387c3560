#pragma once

#include <string>

#include "cuda/compile/source.h"
#include "score/result.h"

namespace gridmark {

struct Profile;

/// A self-contained HTML page with the verdict, the findings, the score sheet, what was not checked, the source with
/// its costs, and the cases. `remains` is the line from `what_remains`, if there is one. A `profile` adds its most
/// useful advice.
std::string result_page(const Result& result, const std::string& title, const Source& source,
                        const std::string& remains = {}, const Profile* profile = nullptr);

}  // namespace gridmark
