#pragma once

#include <span>

#include "report/template.h"
#include "score/result.h"

namespace gridmark {

/// One solution on one timed case.
struct TimedRun {
  std::string lab, case_name, solution;
  TimeSample time;
  Workload workload;
};

/// The times of one case: the baseline's and the reference's, if they were timed, and last the submission's, which is
/// named `solution`. Empty if the case was not measured.
std::vector<TimedRun> timed_runs(const std::string& lab, const CaseResult& c, const std::string& solution);

/// For templates/roofline.svg: a chart of the runs against the card's memory and arithmetic limits. A lab without
/// arithmetic counts one operation for each work item.
View roofline_view(const std::string& card, const Peaks& peaks, std::span<const TimedRun> runs);

inline std::string roofline_svg(const std::string& card, const Peaks& peaks, std::span<const TimedRun> runs) {
  return render_file("roofline.svg", roofline_view(card, peaks, runs));
}

}  // namespace gridmark
