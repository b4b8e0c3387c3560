// Right numbers are not enough: the kernels must have made them. A replay repeats the device's work without the host's,
// so it shows who did.
#pragma once

#include <optional>

#include "cuda/server/recording.h"
#include "judge/case/assignment.h"
#include "judge/case/case_arrays.h"

namespace gridmark {

struct Provenance {
  std::optional<Finding> forbidden;
  bool through_host = false;  ///< the host only moved values about, as in padding rows
};

/// For an attempt whose results were right. `seed` must be another than the attempt's. Overwrites the workspace.
/// Throws Unsupported if it needs a replay, and the recording is incomplete.
Provenance trace_provenance(const Problem& problem, const Tolerance& tolerance, std::uint64_t seed,
                            const Recording& recording, Device& device, CaseArrays& arrays);

/// The finding for results that a replay of the device's work does not give.
Finding computed_on_host();

}  // namespace gridmark
