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

Arrival adjusted(Arrival arrival, std::span<const Adjustment> adjustments) {
  if (const Adjustment* submitted = find(adjustments, Action::submitted)) arrival.time = submitted->time;
  if (const Adjustment* extension = find(adjustments, Action::extend)) arrival.extension = extension->time;
  return arrival;
}

}  // namespace

FinalGrade final_grade(const std::optional<RawGrade>& raw, const Rubric& rubric,
                       std::span<const Adjustment> adjustments, double maximum) {
  FinalGrade grade{raw, std::nullopt, (raw ? raw->max_score : maximum) + rubric.manual_points};
  if (const Adjustment* excusal = find(adjustments, Action::excuse)) {
    grade.excused = true;
    grade.notes = {with_reason("excused", *excusal)};
    return grade;
  }
  if (const Adjustment* overridden = find(adjustments, Action::override)) {
    return {
        raw, overridden->number, maximum + rubric.manual_points, false, {with_reason("set by the staff", *overridden)}};
  }
  if (!raw || !raw->score) return grade;

  double score = *raw->score;
  if (const Adjustment* manual = find(adjustments, Action::points)) {
    score = std::max(0.0, score + manual->number);
    grade.notes.push_back(with_reason(fmt::format("staff points {:+g}", manual->number), *manual));
  } else if (rubric.manual_points > 0) {
    grade.notes.emplace_back("waiting for the staff's points");
    return grade;
  }
  if (const Adjustment* extension = find(adjustments, Action::extend)) {
    grade.notes.push_back(with_reason("due " + to_text(extension->time), *extension));
  }
  if (rubric.late) grade.late = lateness(adjusted(raw->arrival, adjustments), *rubric.late);
  if (!grade.late.days) {
    grade.notes.emplace_back("waiting for the staff to say how late it is");
    return grade;
  }
  if (*grade.late.days > 0) {
    score = apply_late_penalty(score, *grade.late.days, *rubric.late);
    grade.notes.push_back(fmt::format("{}{} late, {:g}% off", grade.late.is_assumed ? "counted as " : "",
                                      counted(*grade.late.days, "day"),
                                      penalty_percent(*grade.late.days, *rubric.late)));
  } else if (raw->arrival.marked_late && !rubric.late) {
    grade.notes.emplace_back("marked late, with no penalty");
  }
  grade.score = in_hundredths(score);
  return grade;
}

}  // namespace gridmark
