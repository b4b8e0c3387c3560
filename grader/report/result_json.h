#pragma once

#include <string>

#include "score/result.h"

namespace gridmark {

/// Schema 1, as docs/formats.md describes it.
std::string result_json(const Result& result);

}  // namespace gridmark
