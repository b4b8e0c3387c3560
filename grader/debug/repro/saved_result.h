// A reproduction starts from a complaint, which is a result as it was reported. It reruns one case, shrinks it for as
// long as the same cause shows, and writes the smallest as a folder that needs only nvcc.
#pragma once

#include "cuda/compile/source.h"
#include "lab/installation.h"
#include "score/result.h"

namespace gridmark {

struct ReportedCase {
  std::string name;
  Verdict status = Verdict::skipped;
  bool failed_on_gpu = false;  ///< where it runs only if the simulator found no error
};

struct SavedResult {
  Lab lab;
  Rubric rubric;  ///< with the architecture, seed, tolerance and cases of the result
  Source source;
  Verdict verdict = Verdict::unjudged;
  std::string toolkit, card;
  std::vector<ReportedCase> cases;
  std::vector<Finding> findings;
  std::vector<std::string> internal_errors;
};

// These throw SetupError, and leave the source to the caller.

/// The id of the lab that a result is for.
std::string lab_of_result(const fs::path& file);
/// A result of `grade`, which was made under `rubric`.
SavedResult read_graded_result(const fs::path& file, const Lab& lab, const Rubric& rubric);
/// A result that anyone may have written. Its cases must lie within the limits of `rubric`, which stay in force.
SavedResult read_foreign_result(const fs::path& file, const Lab& lab, const Rubric& rubric);

}  // namespace gridmark
