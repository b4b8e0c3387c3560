// A result as other systems read it.
#pragma once

#include <string>

#include "score/result.h"

namespace gridmark {

/// Gradescope's results.json. `report` is shown as plain text. Without a score it says so, and gives none.
std::string gradescope_json(const Result& result, const std::string& report);

/// JUnit XML, with a test for each case.
std::string junit_xml(const Result& result);

}  // namespace gridmark
