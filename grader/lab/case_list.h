#pragma once

#include "lab/rubric.h"
#include "lab/yaml_field.h"

namespace gridmark {

/// Expands a rubric's `cases` into one Case for each size, smallest first.
std::vector<Case> read_cases(const YamlField& groups, const Lab& lab);

}  // namespace gridmark
