// The report layer turns a Result into text for people and for other programs, and changes no score. terminal.h writes
// plain text, result_page.h and autograder_formats.h fill in templates (see template.h), and result_json.h is the
// stored form. This header holds the wording that they share.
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
/// "in the simulator", or "in the simulator and on the NVIDIA H100".
std::string backend_text(const Result& result);
/// "cases on the GPU: 29 right, 2 too-slow". Empty if no case was tried there.
std::string gpu_cases_text(const Result& result);
/// "line 14, case 33x17 and 20 other cases"; empty if the finding has neither a line nor a case.
std::string place_text(const Finding& finding);
/// "case 33x17 and 20 other cases"
std::string cases_text(const Finding& finding);
/// "line 12: expression has no effect"
std::string warning_text(const CompilerWarning& warning);
/// The time, its share of the card's limit and the speedups, or why there are none. Empty for an untimed case.
std::string timing_text(const CaseResult& c, const std::optional<Peaks>& peaks);

/// The lines that no case ran, within their files. The main file's path is empty.
std::map<std::string, std::set<int>> unchecked_by_file(const Result& result);
/// What the simulator left unchecked: lines that no case ran, and large cases whose sample was cut short.
std::vector<std::string> unchecked_texts(const Result& result);

}  // namespace gridmark
