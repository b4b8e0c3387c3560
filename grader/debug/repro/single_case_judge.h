#pragma once

#include "debug/repro/saved_result.h"
#include "judge/submission/backends.h"

namespace gridmark {

/// Runs single cases of a complaint's source, as `grade` would.
class SingleCaseJudge {
 public:
  SingleCaseJudge(Backends& backends, const SavedResult& saved) : backends_(backends), saved_(saved) {}

  bool can_run(const Case& c) const;
  /// A result with this case alone, and no criteria.
  Result run(const Case& c, const Limits& limits) const;
  /// The same, for a case that is only to be described.
  Result not_run(Case c) const;

  /// A case like `c` with other values, under the name that `gridmark run` would give it.
  Case resized(Case c, const Values& values) const;
  /// Limits that a sane solution stays within at this size, so that a hang costs a fraction of the rubric's.
  Limits quick_limits(const Case& c) const;

 private:
  Rubric rubric_of(Case c) const;

  Backends& backends_;
  const SavedResult& saved_;
};

}  // namespace gridmark
