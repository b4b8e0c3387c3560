// The checks of `gridmark validate`: a rubric is tested on the lab's own solutions before students get it.
#pragma once

#include "score/result.h"

namespace gridmark {

/// The results of a lab's own solutions. Those that it lacks are empty.
struct SolutionResults {
  std::optional<Result> stub, baseline, reference, tuned;
};

struct Proof {
  enum class State : std::uint8_t { ok, failed, skipped };
  State state = State::skipped;
  std::string claim, detail;
};

constexpr auto enum_names(Proof::State /*tag*/) { return std::to_array<std::string_view>({"ok", "FAILED", "skipped"}); }

/// Whether the rubric tells these solutions apart as it should. `baseline_has_technique` comes from lab.yaml, and says
/// that even the baseline uses the technique that the lab teaches.
std::vector<Proof> validate(const SolutionResults& results, bool baseline_has_technique);

}  // namespace gridmark
