// The one case that `run` or `trace` is asked for.
#pragma once

#include "evidence/evidence.h"
#include "lab/rubric.h"

namespace gridmark {

struct CaseChoice {
  std::string name;  ///< of a case of the rubric; if it is set, nothing else may be
  std::string size;
  int steps = 0;
  std::vector<std::string> settings;
};

/// The numbers of one of the rubric's large cases choose that very case, because its name and its criteria decide which
/// blocks are sampled. Throws SetupError.
Case choose_case(const Lab& lab, const Rubric& rubric, const CaseChoice& choice);

/// Whether this run of a small case shows only that it is too much work for the simulator to run whole.
inline bool needs_sampling(const Case& c, const CaseRun& run) {
  return !c.large && run.oversized_timeout && !has_error(run.findings);
}

}  // namespace gridmark
