// Passes a simulated case's arrays to judge/diagnose, and rewrites each wrong result's message from the pattern it
// finds.
#pragma once

#include <map>

#include "evidence/evidence.h"
#include "judge/case/case_arrays.h"
#include "judge/sim_case/write_tracker.h"

namespace gridmark {

/// The arrays of a case whose function has returned, and who wrote them.
struct FinishedCase {
  const Assignment& assignment;
  const Case& c;
  OracleArrays& arrays;
  const WriteTracker& writes;
};

struct Inspection {
  std::vector<Picture> pictures;
  std::map<std::string, std::string> descriptions;  ///< by array: what its errors look like
  bool has_driver = false;
};

/// Draws the results, and gives each finding of the `comparison` its line and symptom.
Inspection inspect(const FinishedCase& finished, std::vector<Finding>& comparison);

/// For a run that has all of its findings. Words each wrong result by its shape, or as the effect of another error.
void add_diagnosis(Inspection inspection, CaseRun& run);

}  // namespace gridmark
