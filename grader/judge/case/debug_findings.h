// The optimiser both hides faults and invents them. So the findings about safety come from a second run of the case, on
// the unoptimised (-G) build. This is the part of `decide_outcome` that weighs the two runs against each other.
#pragma once

#include "judge/case/outcome.h"

namespace gridmark {

/// Gives `run`, which was decided from the `optimised` facts, the safety findings of the `debug` run. The optimised
/// run's own safety findings are dropped only if the debug run finished without showing them.
void take_safety_from(const RunFacts& debug, const RunFacts& optimised, CaseRun& run);
/// Adds the races of a debug run with the reversed schedule. Nothing else of that run counts, since right code may wait
/// for an earlier block.
void take_races_from_reversed(const RunFacts& reversed, CaseRun& run);

}  // namespace gridmark
