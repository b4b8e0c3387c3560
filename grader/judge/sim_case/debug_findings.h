#pragma once

#include "evidence/evidence.h"

namespace gridmark {

/// Whether a finding is about what device code accesses, or when, which the optimiser may change.
bool concerns_safety(const Finding& finding);

/// Replaces the safety findings of a case's optimised run with those of its unoptimised run.
void take_safety_from(const CaseRun& debug, CaseRun& optimised);

}  // namespace gridmark
