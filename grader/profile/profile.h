#pragma once

#include <optional>

#include "evidence/evidence.h"
#include "lab/rubric.h"
#include "profile/advice.h"

namespace gridmark {

struct MeasuredTime {
  std::string card;
  std::optional<TimeSample> time;
  std::string obstacle;  ///< why there is no time
};

/// One line's work in all launches, and its part of the estimated time.
struct LineCost {
  int line = 0;
  double ms = 0;
  LineWork work;
};

/// All that `gridmark profile` reports.
struct Profile {
  Profile(std::string lab, std::string case_name, WorkloadProfile workload, const CardModel& card, int function_line);

  std::string lab, case_name;
  WorkloadProfile workload;
  CardModel card;
  Estimate estimate;
  std::vector<Advice> advice;
  std::vector<LineCost> lines;           ///< costliest first
  std::optional<MeasuredTime> measured;  ///< if there is a GPU

  bool has_estimate() const { return workload.obstacle.empty(); }
};

/// The first case of the rubric's first speed criterion, or else its largest. Hidden cases come last.
const Case& profiled_case(const Lab& lab, const Rubric& rubric);

}  // namespace gridmark
