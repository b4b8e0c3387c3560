#pragma once

#include <span>

#include "course/gradebook/adjustments.h"
#include "course/gradebook/late_penalty.h"
#include "score/result.h"

namespace gridmark {

/// What students with the same bug have in common: their first error, less its particulars.
struct FirstError {
  FindingKind kind = FindingKind::wrong_result;
  std::string help;

  auto operator<=>(const FirstError&) const = default;  // NOLINT(modernize-use-nullptr): it means the compiler's own 0
};

struct CaseMark {
  std::string name;
  bool passed = false;
};

/// What the class's tables need of one result.
struct RawGrade {
  Verdict verdict = Verdict::unjudged;
  std::optional<double> score;
  double max_score = 0;
  std::string first_finding;  ///< or the reason why it is unjudged
  Arrival arrival;
  std::optional<FirstError> bug;
  std::vector<CaseMark> cases;  ///< those that passed or failed
  double unjudged_points = 0;
};

struct FinalGrade {
  std::optional<RawGrade> raw;  ///< nothing if the lab was not handed in
  std::optional<double> score;  ///< nothing if it is missing, unjudged or excused, or waits for the staff
  double max_score = 0;
  bool excused = false;
  std::vector<std::string> notes;  ///< how the score came from the raw one
  Lateness late{0};
};

/// `maximum` is the lab's, without the staff's points. Throws SetupError as `lateness` does.
FinalGrade final_grade(const std::optional<RawGrade>& raw, const Rubric& rubric,
                       std::span<const Adjustment> adjustments, double maximum);

}  // namespace gridmark
