// How late a piece of work is. It is never guessed: where the facts leave it open, there is no answer.
#pragma once

#include "lab/rubric.h"

namespace gridmark {

/// What is known of when work came in, and of when it was due for this student.
struct Arrival {
  std::optional<Moment> time, extension;
  std::string unread_time;          ///< the text, if there is a time that cannot be read
  bool marked_late = false;         ///< by the LMS
  std::optional<int> assumed_days;  ///< for that mark, if the run was stored with an assumption
  bool has_unread_extension = false;
  std::optional<Moment> not_before;  ///< the time that the staff gave for an earlier file
};

struct Lateness {
  std::optional<std::int64_t> days;  ///< calendar days begun after the due time and the grace
  bool is_assumed = false;
  std::string doubt;  ///< why there are no days, or what the staff should know of them
};

/// Throws SetupError if the time has an offset, and the policy has neither one nor a zone.
Lateness lateness(const Arrival& arrival, const LatePolicy& policy);

double penalty_percent(std::int64_t days, const LatePolicy& policy);
/// The score that is left after the penalty for being this many days late. No other code takes points off for lateness.
double apply_late_penalty(double score, std::int64_t days, const LatePolicy& policy);

}  // namespace gridmark
