// What a case comes to when something other than its results decides. A run whose outcome is `right` already has only
// its timing at stake.
#pragma once

#include <stdexcept>

#include "cuda/gpu/watchdog.h"
#include "lab/rubric.h"

namespace gridmark::gpu {

/// The reference cannot serve as a yardstick. The message is a clause about it.
class ReferenceFailure : public std::runtime_error {
 public:
  explicit ReferenceFailure(const std::string& what) : std::runtime_error("the reference " + what) {}
};

/// For a cause that is not the submission's.
CaseRun excused(CaseRun run, const Case& c, const std::string& why);
/// For a cause that is the submission's, and costs only its speed points.
CaseRun forfeited(CaseRun run, const Case& c, const std::string& why);

/// A heavy case that passed a limit of time or calls is too slow, not hung. Any other comes back as it is.
CaseRun forgive_slowness(CaseRun run, const Case& c);

Overdue submission_overdue(const CaseRun& run, const Case& c, const Limits& limits);
Overdue reference_overdue(const CaseRun& run, const Case& c);

}  // namespace gridmark::gpu
