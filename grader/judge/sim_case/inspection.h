#pragma once

#include "evidence/evidence.h"
#include "judge/case/assignment.h"
#include "judge/case/case_arrays.h"
#include "judge/sim_case/write_tracker.h"

namespace gridmark {

/// The arrays of a case whose function has returned, and who wrote them.
struct FinishedCase {
  const Assignment& assignment;
  const Problem& problem;
  const Expectation& expectation;
  CaseArrays& arrays;
  const WriteTracker& writes;
};

/// Gives the run's wrong results and changed inputs their line and symptom, and draws the results. What the errors look
/// like waits in the finding's note.
void inspect(const FinishedCase& finished, CaseRun& run);

/// Once the run has all of its findings: words each wrong result by its shape, or as the mere effect of another error.
void conclude_diagnosis(CaseRun& run);

}  // namespace gridmark
