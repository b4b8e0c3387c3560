#include "course/gradebook/final_grade.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.h"

namespace gridmark {
namespace {

const Adjustment* find(std::span<const Adjustment> adjustments, Action action) {
  const auto found = std::ranges::find(adjustments, action, &Adjustment::action);
  return found == adjustments.end() ? nullptr : &*found;
}

std::string with_reason(const std::string& what, const Adjustment& adjustment) {
  return adjustment.reason.empty() ? what : what + " (" + adjustment.reason + ")";
}

std::string lateness_note(const Lateness& late, const LatePolicy& policy) {
  return fmt::format("{}{} late, {}{:g}% off", late.is_assumed ? "counted as " : "", counted(*late.days, "day"),
                     late.slip_days > 0 ? counted(late.slip_days, "slip day") + " used, " : "",
                     penalty_percent(*late.days - late.slip_days, policy));
}

}  // namespace

Lateness adjusted_lateness(Arrival arrival, const Rubric& rubric, std::span<const Adjustment> adjustments,
                           int slip_days) {
  if (!rubric.late) return {0};
  if (const Adjustment* submitted = find(adjustments, Action::submitted)) arrival.time = submitted->time;
  if (const Adjustment* extension = find(adjustments, Action::extend)) arrival.extension = extension->time;
  return lateness(arrival, *rubric.late, slip_days);
}

FinalGrade final_grade(const std::optional<RawGrade>& raw, const Rubric& rubric,
                       std::span<const Adjustment> adjustments, double maximum, int slip_days) {
  FinalGrade grade{raw, std::nullopt, (raw ? raw->max_score : maximum) + rubric.manual_points};
  if (const Adjustment* excusal = find(adjustments, Action::excuse)) {
    grade.excused = true;
    grade.notes = {with_reason("excused", *excusal)};
    return grade;
  }
  if (const Adjustment* overridden = find(adjustments, Action::override)) {
    grade = {raw, overridden->number, maximum + rubric.manual_points};
    grade.overridden = true;
    grade.notes = {with_reason("set by the staff", *overridden)};
    return grade;
  }
  if (!raw) return grade;
  const Lateness late = adjusted_lateness(raw->arrival, rubric, adjustments, slip_days);
  const Adjustment* manual = find(adjustments, Action::points);
  if (!raw->score || (manual == nullptr && rubric.manual_points > 0)) {
    if (raw->score) grade.notes.emplace_back("waiting for the staff's points");
    if (late.slip_days > 0) grade.notes.push_back(lateness_note(late, *rubric.late));
    return grade;
  }

  double score = *raw->score;
  if (manual != nullptr) {
    score = std::max(0.0, score + manual->number);
    grade.notes.push_back(with_reason(fmt::format("staff points {:+g}", manual->number), *manual));
  }
  if (const Adjustment* extension = find(adjustments, Action::extend)) {
    grade.notes.push_back(with_reason("due " + to_text(extension->time), *extension));
  }
  grade.late = late;
  if (!grade.late.days) {
    grade.notes.emplace_back("waiting for the staff to say how late it is");
    return grade;
  }
  if (*grade.late.days > 0) {
    score = apply_late_penalty(score, *late.days - late.slip_days, *rubric.late);
    grade.notes.push_back(lateness_note(late, *rubric.late));
  } else if (raw->arrival.marked_late && !rubric.late) {
    grade.notes.emplace_back("marked late, with no penalty");
  }
  grade.score = in_hundredths(score);
  return grade;
}

}  // namespace gridmark
