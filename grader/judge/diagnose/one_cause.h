#pragma once

#include "judge/diagnose/attribution.h"

namespace gridmark {

/// Makes one finding of those of one kind that have one cause, and marks those of other kinds that follow from an
/// earlier one. `findings` are in the order in which they are best fixed.
std::vector<Finding> one_for_each_cause(std::vector<SeenFinding> findings);

/// The findings as they are.
std::vector<Finding> findings_in(std::vector<SeenFinding> findings);

}  // namespace gridmark
