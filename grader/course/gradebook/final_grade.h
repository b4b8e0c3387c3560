#pragma once

#include <span>

#include "course/gradebook/adjustments.h"
#include "course/gradebook/late_penalty.h"
#include "score/result.h"

namespace gridmark {

/// A result's first error without its details, by which the class page groups students who made the same mistake.
struct FirstError {
  FindingKind kind = FindingKind::wrong_result;
  std::string help;

  auto operator<=>(const FirstError&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

struct CaseMark {
  std::string name;
  bool passed = false;
};

struct CaseTime {
  std::string name;
  double ms = 0, reference_ms = 0;
};

/// The part of one result that the gradebook needs.
struct RawGrade {
  Verdict verdict = Verdict::unjudged;
  std::optional<double> score;
  double max_score = 0;
  std::string first_finding;  ///< or the reason why it is unjudged
  Arrival arrival;
  std::optional<FirstError> bug;
  std::vector<CaseMark> cases;  ///< the cases that passed or failed
  double unjudged_points = 0;
  std::string card;
  std::vector<CaseTime> times;  ///< of the visible cases that were timed at their own size
  std::string untimed;          ///< why a case was not timed, if that was not the file's doing
  std::optional<Hint> hint;
};

struct FinalGrade {
  std::optional<RawGrade> raw;  ///< nothing if the lab was not handed in
  std::optional<double> score;  ///< nothing if it is missing, unjudged or excused, or waits for the staff
  double max_score = 0;
  bool excused = false;
  std::vector<std::string> notes;  ///< each step from the raw score to this one, in words
  Lateness late{0};
  bool overridden = false;
};

/// How late an attempt is, with the staff's times and extension. Throws SetupError as `lateness` does.
Lateness adjusted_lateness(Arrival arrival, const Rubric& rubric, std::span<const Adjustment> adjustments,
                           int slip_days);

/// Applies one student's adjustments and the late penalty. `maximum` is the lab's, without the rubric's manual points.
/// Up to `slip_days` late days cost nothing. Throws SetupError as `lateness` does.
FinalGrade final_grade(const std::optional<RawGrade>& raw, const Rubric& rubric,
                       std::span<const Adjustment> adjustments, double maximum, int slip_days = 0);

}  // namespace gridmark
