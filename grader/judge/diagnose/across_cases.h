// What the cases say together, which no one of them does.
#pragma once

#include "evidence/evidence.h"
#include "lab/rubric.h"

namespace gridmark {

/// Words a wrong result as the smallest case with its commonest symptom does, since a tiny case fits too many. Then
/// notes, for any error, what the sizes that show it have in common.
void diagnose_across_cases(const Lab& lab, const Rubric& rubric, const Evidence& evidence,
                           std::vector<Finding>& merged);

/// Drops all pictures but those of classroom problems and of one telling case.
void keep_telling_pictures(const Rubric& rubric, Evidence& evidence);

}  // namespace gridmark
