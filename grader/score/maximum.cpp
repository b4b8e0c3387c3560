#include "score/maximum.h"

#include <algorithm>

#include "score/result.h"

namespace gridmark {

double maximum_score(const Rubric& rubric, const BackendScope& scope) {
  double points = 0;
  for (const Criterion& criterion : rubric.criteria) {
    if (criterion.extra || (criterion.kind == CriterionKind::speed && !scope.timed)) continue;
    if (std::ranges::any_of(criterion.cases, [&](std::size_t i) { return scope.runs(rubric.cases[i]); }))
      points += criterion.points;
  }
  return in_hundredths(points);
}

}  // namespace gridmark
