#pragma once

#include "score/result.h"

namespace gridmark {

/// What one case gives a criterion.
struct Share {
  std::optional<double> credit;  ///< nothing: the case counts neither for nor against
  std::string detail;
  bool unjudged = false;  ///< it has no credit because gridmark could not run it, so its points are left out
};

/// The share of the case at `index`. What is measured on the way is added to the measurements of `result`.
Share share_of(const Criterion& criterion, const Lab& lab, const Rubric& rubric, const std::vector<CaseResult>& cases,
               std::size_t index, CriterionResult& result);

}  // namespace gridmark
