#pragma once

#include <string>

#include "debug/repro/saved_result.h"

namespace gridmark {

/// The text of case.h, which describes one case to the exported driver.
std::string case_header(const SavedResult& saved, const Case& c);

}  // namespace gridmark
