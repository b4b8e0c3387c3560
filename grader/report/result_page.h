#pragma once

#include <string>

#include "score/result.h"

namespace gridmark {

/// One result as a page of its own: findings, score sheet, cases, and the source with its counters.
std::string result_page(const Result& result, const std::string& title, const std::string& source);

}  // namespace gridmark
