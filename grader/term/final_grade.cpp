#include "term/final_grade.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/errors.h"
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

/// Each day that has begun counts.
std::int64_t days_late(const RawGrade& raw, const LatePolicy& policy, std::span<const Adjustment> adjustments) {
  const Adjustment *extension = find(adjustments, Action::extend), *submitted = find(adjustments, Action::submitted);
  const std::optional<Moment> time = submitted != nullptr ? submitted->time : raw.time;
  // Canvas says that work is late, but not how late: the student gets the benefit of the doubt.
  if (!time) return raw.marked_late && extension == nullptr ? 1 : 0;
  Moment due = extension != nullptr ? extension->time : policy.due;
  if (!due.offset) due.offset = policy.due.offset;
  if (time->offset && !due.offset) {
    throw SetupError(
        "the times of handing in have a zone, so the rubric's `due` needs one too, as in 2031-03-04 23:59 -05:00");
  }
  // Work at 23:59:30 is in time for 23:59.
  const auto late =
      std::chrono::floor<std::chrono::minutes>(time->since(due)) - std::chrono::minutes(policy.grace_minutes);
  return std::max<std::int64_t>(0, std::chrono::ceil<std::chrono::days>(late).count());
}

}  // namespace

FinalGrade final_grade(const std::optional<RawGrade>& raw, const Rubric& rubric,
                       std::span<const Adjustment> adjustments, double class_max) {
  FinalGrade grade{raw, std::nullopt, (raw ? raw->max_score : class_max) + rubric.manual_points};
  if (const Adjustment* excusal = find(adjustments, Action::excuse)) {
    grade.excused = true;
    grade.notes = {with_reason("excused", *excusal)};
    return grade;
  }
  if (const Adjustment* overridden = find(adjustments, Action::override)) {
    return {raw,
            overridden->number,
            class_max + rubric.manual_points,
            false,
            {with_reason("set by the staff", *overridden)}};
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
  if (const std::int64_t days = rubric.late ? days_late(*raw, *rubric.late, adjustments) : 0; days > 0) {
    const double percent =
        std::min(rubric.late->most_percent, rubric.late->percent_per_day * static_cast<double>(days));
    score *= 1 - percent / 100;
    grade.notes.push_back(fmt::format("{} late, {:g}% off", counted(days, "day"), percent));
  } else if (raw->marked_late && !rubric.late) {
    grade.notes.emplace_back("marked late, with no penalty");
  }
  grade.score = in_hundredths(score);
  return grade;
}

}  // namespace gridmark
