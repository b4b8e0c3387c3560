// Wording that the terminal and the HTML reports share.
#pragma once

#include <string>

#include "score/result.h"

namespace gridmark {

/// "37.5"
std::string points_text(double points);
/// "37.5 of 85", "5 of 20 with 65 more for the staff to judge", or "no score".
std::string score_text(const Result& result);
/// "20 / 20", "+2.5", or "-".
std::string criterion_points_text(const CriterionResult& criterion);
/// "in the simulator", or that and the card.
std::string backend_text(const Result& result);
/// "cases on the GPU: 29 right, 2 too-slow". Empty if no case was tried there.
std::string gpu_cases_text(const Result& result);
/// "line 14, case 33x17 and 20 more"; empty if it has neither.
std::string place_text(const Finding& finding);
/// "case 33x17 and 20 more"
std::string cases_text(const Finding& finding);
/// The time, its share of the card's limit and the speedups, or why there are none. Empty for an untimed case.
std::string timing_text(const CaseResult& c, const std::optional<Peaks>& peaks);

}  // namespace gridmark
