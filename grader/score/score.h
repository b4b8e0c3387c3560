#pragma once

#include "score/result.h"

namespace gridmark {

inline constexpr std::array kMostSevereFirst{Severity::error, Severity::unjudged, Severity::warning};
/// The order in which findings are best fixed: causes before their effects.
inline constexpr auto kFixOrder = [] {
  using enum FindingKind;
  return std::array{compile_error, missing_entry,      forbidden,    launch_error,       api_error,      out_of_bounds,
                    misaligned,    barrier_divergence, race,         uninitialized_read, input_modified, crash,
                    timeout,       resource_limit,     wrong_result, unsupported};
}();
static_assert(kFixOrder.size() == enum_names(FindingKind{}).size());

/// Turns evidence into a verdict and points. It is a pure function, so a change of weights or thresholds reruns
/// nothing.
Result score(const Lab& lab, const Rubric& rubric, const Evidence& evidence);

}  // namespace gridmark
