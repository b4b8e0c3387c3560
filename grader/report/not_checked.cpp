#include "report/not_checked.h"

#include <fmt/ranges.h>

#include "score/criterion.h"
#include "support/text.h"

namespace gridmark {
namespace {

std::string points_of(double points) { return fmt::format("{:.10g} point{}", points, points == 1 ? "" : "s"); }

}  // namespace

std::string what_remains(const Rubric& rubric, std::optional<int> staff_cases, const Evidence& evidence,
                         const Result& result) {
  bool speed_remains = false;
  double speed_points = 0, hidden_points = 0;
  for (const Criterion& criterion : rubric.criteria) {
    const double points = criterion.extra ? 0 : criterion.points;
    if (criterion.kind == CriterionKind::speed && !speed_obstacle(evidence).empty()) {
      speed_remains = true;
      speed_points += points;
    } else if (criterion.cases.empty()) {
      hidden_points += points;
    }
  }

  std::vector<std::string> parts;
  if (staff_cases && *staff_cases > 0) {
    parts.push_back(counted(*staff_cases, "hidden case") +
                    (hidden_points > 0 ? " (which alone decide " + points_of(hidden_points) + ")" : ""));
  }
  if (!result.cases_not_run.empty()) parts.push_back(counted(result.cases_not_run.size(), "large case"));
  if (speed_remains) parts.push_back(speed_points > 0 ? "speed (" + points_of(speed_points) + ")" : "speed");
  if (parts.empty()) return "";
  const char* run = staff_cases                        ? "the staff's run"
                    : evidence.has_reference           ? "a run on a GPU"
                    : evidence.backend == Backend::gpu ? "a run with the reference"
                                                       : "a run on a GPU with the reference";
  return fmt::format("left for {}, which can change the score: {}{}{}\n", run,
                     fmt::join(parts.begin(), parts.end() - 1, ", "), parts.size() > 1 ? " and " : "", parts.back());
}

}  // namespace gridmark
