// Counts the days that an attempt is late, and applies the penalty. If the facts leave the days open, the staff decide.
#pragma once

#include "lab/rubric.h"

namespace gridmark {

/// What is known about when an attempt was handed in, and about the student's own due time.
struct Arrival {
  std::optional<Moment> time, extension;
  std::string unread_time;          ///< the text, if there is a time that cannot be read
  bool marked_late = false;         ///< by the LMS
  std::optional<int> assumed_days;  ///< the days late that the mark means, in a run folder of version 1
  bool has_unread_extension = false;
  std::optional<Moment> not_before;  ///< the time that the staff gave for the student's previous attempt
};

struct Lateness {
  std::optional<std::int64_t> days;  ///< days begun since the due time and the grace period; nothing if unknown
  bool is_assumed = false;
  std::string doubt;  ///< why `days` is unknown, or else a warning about it for the staff
  int slip_days = 0;  ///< how many of `days` they cover
};

/// Uses up to `slip_days`, unless they would not lower the penalty. Throws SetupError if the time has an offset, and
/// the policy has neither one nor a zone.
Lateness lateness(const Arrival& arrival, const LatePolicy& policy, int slip_days = 0);

double penalty_percent(std::int64_t days, const LatePolicy& policy);
/// The score that is left after the penalty for being this many days late. No other code takes points off for lateness.
double apply_late_penalty(double score, std::int64_t days, const LatePolicy& policy);

}  // namespace gridmark
