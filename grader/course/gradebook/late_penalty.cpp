#include "course/gradebook/late_penalty.h"

#include <algorithm>
#include <set>

#include "support/errors.h"

namespace gridmark {
namespace {

using std::chrono::days;
using std::chrono::minutes;

/// Each late day ends at the due time on the zone's clocks, so a day on which the clocks change has 23 or 25 hours.
std::int64_t days_late_in(const TimeZone& zone, const Moment& time, const Moment& due, int grace_minutes) {
  // Work at 23:59:30 is in time for 23:59.
  const auto is_after = [&](std::chrono::sys_seconds deadline) {
    return std::chrono::floor<minutes>(zone.instant(time) - deadline) > minutes(grace_minutes);
  };
  if (!is_after(zone.instant(due))) return 0;
  const Moment due_here = zone.local(zone.instant(due));
  const auto whole_days = std::chrono::floor<days>(zone.instant(time) - zone.instant(due) - minutes(grace_minutes));
  std::int64_t count = std::max<std::int64_t>(1, whole_days.count() - 1);
  while (is_after(zone.instant({due_here.clock + days(count)}))) ++count;
  return count;
}

bool shows(const TimeZone& zone, const Moment& moment) {
  return zone.local(zone.instant(moment)).offset == moment.offset;
}

/// The zones that a rubric without `zone` may mean: those with the due time's offset, and if possible the attempt's.
std::vector<TimeZone> possible_zones(const Moment& time, const Moment& due) {
  std::vector<TimeZone> zones, both;
  std::ranges::copy_if(TimeZone::all(), std::back_inserter(zones),
                       [&](const TimeZone& zone) { return shows(zone, due); });
  // A time in UTC says nothing about the course's clocks.
  if (time.offset != minutes(0) || due.offset == minutes(0))
    std::ranges::copy_if(zones, std::back_inserter(both), [&](const TimeZone& zone) { return shows(zone, time); });
  if (zones.empty()) zones.push_back(TimeZone::fixed(*due.offset));
  return both.empty() ? zones : both;
}

Lateness by_time(const Moment& time, const Moment& due, const LatePolicy& policy) {
  if (policy.zone) return {days_late_in(*policy.zone, time, due, policy.grace_minutes)};
  if (!time.offset) return {days_late_in(TimeZone::fixed({}), time, {due.clock}, policy.grace_minutes)};
  const Moment& anchor = due.offset ? due : policy.due;
  if (!anchor.offset) {
    throw SetupError(
        "the times of handing in have a zone, so `late`, in the rubric or in course.yaml, needs one too, "
        "as in `zone: America/New_York`");
  }
  if (due.offset && time.since(due).count() <= 0) return {0};
  std::set<std::int64_t> answers;
  for (const TimeZone& zone : possible_zones(time, anchor))
    answers.insert(days_late_in(zone, time, due, policy.grace_minutes));
  if (answers.size() == 1) return {*answers.begin()};
  return {.doubt = "how late it is depends on a change of clocks; give `late` a `zone`"};
}

Lateness days_late(const Arrival& arrival, const LatePolicy& policy, bool has_slip_days) {
  const Moment due = arrival.extension.value_or(policy.due);
  if (arrival.time) {
    Lateness late = by_time(*arrival.time, due, policy);
    if (late.days == 0 || arrival.extension || !arrival.has_unread_extension) return late;
    return {.doubt = "its extension cannot be read; give it with `adjust --extend`"};
  }
  if (arrival.not_before && by_time(*arrival.not_before, due, policy).days != 0)
    return {.doubt = "it came after the late file that `adjust --submitted` gave a time for; give this one's"};
  const std::string unread = arrival.unread_time.empty() ? "" : "its time `" + arrival.unread_time + "` cannot be read";
  if (!arrival.marked_late) return {0, false, unread.empty() ? "" : unread + ", so it has no late penalty"};
  if (const std::optional<int> assumed = policy.assume_days ? policy.assume_days : arrival.assumed_days) {
    const std::int64_t extended = std::chrono::ceil<days>(due.clock - policy.due.clock).count();
    return {std::max<std::int64_t>(0, *assumed - std::max<std::int64_t>(0, extended)), true, unread};
  }
  if (arrival.extension)
    return {.doubt = "it is marked late, and may be within its extension; give its time with `adjust --submitted`"};
  const bool costs_the_same =
      policy.grace_minutes == 0 && penalty_percent(has_slip_days ? 0 : 1, policy) == penalty_percent(INT32_MAX, policy);
  if (costs_the_same) return {1, true, unread};
  return {.doubt = "it is late, but not by a known time" + (unread.empty() ? "" : ", as " + unread) +
                   "; give one with `adjust --submitted`, or `assume_days` in `late`"};
}

}  // namespace

double penalty_percent(std::int64_t days, const LatePolicy& policy) {
  return std::min(policy.most_percent, policy.percent_per_day * static_cast<double>(days));
}

double apply_late_penalty(double score, std::int64_t days, const LatePolicy& policy) {
  return score * (1 - penalty_percent(days, policy) / 100);
}

Lateness lateness(const Arrival& arrival, const LatePolicy& policy, int slip_days) {
  Lateness late = days_late(arrival, policy, slip_days > 0);
  if (!late.days) return late;
  const std::int64_t covered = std::min<std::int64_t>(*late.days, slip_days);
  if (penalty_percent(*late.days - covered, policy) < penalty_percent(*late.days, policy))
    late.slip_days = static_cast<int>(covered);
  return late;
}

}  // namespace gridmark
