#pragma once

#include <set>
#include <string>

#include "lab/rubric.h"

namespace gridmark {

/// What a back end can judge, whatever the submission.
struct BackendScope {
  bool timed = false;                   ///< it has a GPU and the reference, so it runs every case and measures speed
  std::set<std::string> sampled_cases;  ///< otherwise, the large cases that it runs

  bool runs(const Case& c) const { return !c.large || timed || sampled_cases.contains(c.name); }
};

/// The points that can be earned on such a back end, without extra credit and without the points that the staff award.
double maximum_score(const Rubric& rubric, const BackendScope& scope);

}  // namespace gridmark
