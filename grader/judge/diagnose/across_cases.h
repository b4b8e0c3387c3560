// Diagnosis that compares the runs of all cases.
#pragma once

#include "evidence/evidence.h"
#include "lab/rubric.h"

namespace gridmark {

/// Takes each wrong result's message from the smallest case with the commonest symptom, since the very smallest case
/// fits too many symptoms. Then adds a note to each error on what the sizes that show the error have in common.
void diagnose_across_cases(const Lab& lab, const Rubric& rubric, const Evidence& evidence,
                           std::vector<Finding>& merged);

/// Drops all pictures, except those of cases with a named `start` and those of the most informative case. Keeps
/// the accesses of only one case, which is the last visible one that a criterion counts.
void keep_telling_pictures(const Rubric& rubric, Evidence& evidence);

}  // namespace gridmark
