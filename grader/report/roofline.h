#pragma once

#include <span>

#include "report/html.h"
#include "score/result.h"

namespace gridmark {

/// One solution on one timed case.
struct TimedRun {
  std::string lab, case_name, solution;
  TimeSample time;
  Workload workload;
};

/// The baseline and the reference, where they were timed, and last the submission, under the name `solution`.
/// Nothing if the case was not measured.
std::vector<TimedRun> timed_runs(const std::string& lab, const CaseResult& c, const std::string& solution);

/// The runs under the card's limits. A lab that only moves values counts one operation for each.
Html roofline_svg(const std::string& card, const Peaks& peaks, std::span<const TimedRun> runs);

}  // namespace gridmark
