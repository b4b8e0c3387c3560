#pragma once

#include "judge/timing/paired_timing.h"

namespace gridmark::gpu {

// In the functions below, `right` is the case's run if its results are already known to be right. Then only its timing
// can still be lost.

/// The run of a case that could not be finished, for a reason that is not the submission's doing.
CaseRun excused(const Case& c, const std::optional<CaseRun>& right, const std::string& why);
Overdue submission_overdue(const Case& c, const std::optional<CaseRun>& right, const Limits& limits);
Overdue reference_overdue(const Case& c, const std::optional<CaseRun>& right);

/// Runs a large or timed case on inputs that stay on the card, checks who did the work, and times it.
CaseRun run_large_case(BenchContext& bench, const Assignment& assignment, const Case& c, PairedTiming& paired,
                       const std::shared_ptr<Program>& submission, const std::optional<CaseRun>& right);

}  // namespace gridmark::gpu
