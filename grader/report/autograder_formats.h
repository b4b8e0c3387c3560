// A result in the formats that other autograding systems read.
#pragma once

#include <string>

#include "score/result.h"

namespace gridmark {

/// Gradescope's results.json. `report` is shown as plain text. A result without a score gets a notice
/// instead of a zero.
std::string gradescope_json(const Result& result, const std::string& report);

/// JUnit XML, with a test for each case.
std::string junit_xml(const Result& result);

}  // namespace gridmark
