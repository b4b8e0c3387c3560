#pragma once

#include "evidence/evidence.h"
#include "simulate/write_tracker.h"
#include "trial/assignment.h"
#include "trial/workspace.h"

namespace gridmark {

/// The arrays of a case whose function has returned, and who wrote them.
struct Aftermath {
  const Assignment& assignment;
  const Problem& problem;
  const Expectation& expectation;
  Workspace& workspace;
  const WriteTracker& writes;
};

/// Gives the run's wrong results and changed inputs their line, symptom and help, and draws the results.
void inspect(const Aftermath& aftermath, CaseRun& run);

/// Marks the wrong results of a run as mere effects, if it has an error that would cause them.
void defer_to_causes(CaseRun& run);

}  // namespace gridmark
