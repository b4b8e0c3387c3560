#pragma once

#include <set>
#include <string>

#include "lab/rubric.h"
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

/// The gravest first, then by kind as above, and then those that the most cases show.
std::vector<Finding> in_fix_order(std::vector<Finding> findings);

/// Whether findings that have one cause are made one.
enum class Findings : std::uint8_t { joined, apart };

/// Turns evidence into a verdict and points. It is a pure function, so a change of points or thresholds reruns
/// nothing.
Result score(const Lab& lab, const Rubric& rubric, const Evidence& evidence, Findings findings = Findings::joined);

/// What a back end can judge, whatever the submission.
struct BackendScope {
  bool timed = false;                   ///< it has a GPU and the reference, so it runs every case and measures speed
  std::set<std::string> sampled_cases;  ///< otherwise, the large cases that it runs

  bool runs(const Case& c) const { return !c.large || timed || sampled_cases.contains(c.name); }
};

/// The points that can be earned on such a back end, without extra credit and without the points that the staff award.
double maximum_score(const Rubric& rubric, const BackendScope& scope);

}  // namespace gridmark
