#pragma once

#include <string>

#include "cuda/compile/source.h"
#include "lab/rubric.h"
#include "score/result.h"

namespace gridmark {

/// A result that was read from a file, with all that is needed to run its cases again.
struct SavedResult {
  Lab lab;
  Rubric rubric;  ///< has the architecture, seed, tolerance and cases that the result was made with
  Result result;
  Source source;
};

/// Reads a result that anyone may have written, and leaves `source` empty. The limits of `rubric` stay in force, and
/// the result's cases must lie within them. Throws SetupError.
SavedResult read_foreign_result(const fs::path& file, const Lab& lab, const Rubric& rubric);

}  // namespace gridmark
