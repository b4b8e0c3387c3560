#pragma once

#include <string>

#include "score/result.h"

namespace gridmark {

/// A self-contained HTML page with the findings, the score sheet, the source with its counters, and the cases.
std::string result_page(const Result& result, const std::string& title, const std::string& source);

}  // namespace gridmark
