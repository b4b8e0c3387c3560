#include "course/batch/arrival.h"

#include <algorithm>

#include "course/run_folder/attempt_order.h"

namespace gridmark {
namespace {

/// The attempt's digest for adjustments.csv. The prefix keeps a spreadsheet from reading it as a number.
std::string digest_mark(const StoredAttempt& attempt) {
  const std::string& known = attempt.handed_in.source.empty() ? attempt.content : attempt.handed_in.source;
  return known.empty() ? "" : "sha256:" + known;
}

}  // namespace

Arrival arrival_of(const CountedAttempt& counted, const Manifest& manifest, const std::string& lab) {
  const StoredAttempt* dated = counted.attempt;
  if (dated->replacement) {
    const std::string& source = dated->replacement->source;
    for (const StoredAttempt& own : manifest.accounts.at(counted.account).attempts.at(lab)) {
      const bool is_it = !source.empty() && own.handed_in.source == source && own.record.lms != Lms::folders;
      if (is_it && (dated->handed_in.source != source || supersedes(*dated, own))) dated = &own;
    }
  }
  const LmsRecord& record = dated->record;
  return {record.time,        record.extension,    record.unread_time,
          record.marked_late, dated->assumed_days, record.has_unread_extension};
}

bool take_worksheet_time(const WorksheetEntry& entry, const CountedAttempt& counted,
                         const std::vector<StoredAttempt>& attempts, Arrival& arrival) {
  if (entry.extension) arrival.extension = entry.extension;
  arrival.has_unread_extension = arrival.has_unread_extension || entry.has_unread_extension;
  if (arrival.time) return compare_times(entry.submitted, counted.attempt->record.time) <= 0;
  const auto has_that_time = [&](const StoredAttempt& other) {
    return entry.submitted && other.record.time == entry.submitted;
  };
  if (std::ranges::any_of(attempts, has_that_time)) return true;
  arrival.time = entry.submitted;
  if (!entry.unread_time.empty()) arrival.unread_time = entry.unread_time;
  arrival.marked_late = arrival.marked_late || entry.marked_late;
  return true;
}

bool is_after_its_download(const Arrival& arrival, const LmsRecord& record) {
  // A smaller gap may be due to time zones. A larger one means that the archive was packed without true times.
  constexpr std::chrono::hours kZonesApart(26), kLongestGap(45 * 24);
  const std::chrono::seconds gap(compare_times(arrival.time, record.packed));
  return record.lms == Lms::moodle && gap > kZonesApart && gap < kLongestGap;
}

bool tie_times_to_files(std::vector<Adjustment>& adjustments, const ClassList& list, const Manifest& manifest) {
  const auto is_untied = [](const Adjustment& given) {
    return given.action == Action::submitted && given.file.empty();
  };
  if (std::ranges::none_of(adjustments, is_untied)) return false;
  const StudentIndex students(list.people);
  bool any = false;
  for (const std::string& lab : manifest.labs) {
    const std::vector<std::optional<CountedAttempt>> all_counted = counted_attempts(lab, list, manifest);
    for (Adjustment& adjustment : adjustments) {
      if (!is_untied(adjustment) || adjustment.lab != lab) continue;
      const std::optional<std::size_t> student = students.find(adjustment.student);
      if (!student || !all_counted[*student]) continue;
      adjustment.file = digest_mark(*all_counted[*student]->attempt);
      any = true;
    }
  }
  return any;
}

void keep_own_time(const StoredAttempt& attempt, const std::vector<CountedAttempt>& competing,
                   std::vector<Adjustment>& theirs, Arrival& arrival) {
  const StoredAttempt& latest = *competing.front().attempt;
  const auto is_later_copy = [&](const CountedAttempt& other) {
    return digest_mark(*other.attempt) == digest_mark(attempt) && supersedes(*other.attempt, attempt);
  };
  // A time is tied to a file, and is not meant for an earlier copy of it that the LMS has dated or found in time.
  const bool is_dated = attempt.record.time || (attempt.record.lms == Lms::canvas && !attempt.record.marked_late);
  const bool takes_time = !is_dated || std::ranges::none_of(competing, is_later_copy);
  std::optional<Adjustment> own;
  std::optional<Moment> earlier;
  for (const Adjustment& given : theirs) {
    if (given.action != Action::submitted) continue;
    const auto came_before = [&](const CountedAttempt& other) {
      return digest_mark(*other.attempt) == given.file && supersedes(attempt, *other.attempt);
    };
    if ((given.file.empty() ? digest_mark(latest) : given.file) == digest_mark(attempt)) {
      if (takes_time) own = given;
    } else if (&attempt == &latest || std::ranges::any_of(competing, came_before)) {
      earlier = given.time;
    }
  }
  std::erase_if(theirs, [](const Adjustment& given) { return given.action == Action::submitted; });
  if (own) theirs.push_back(*own);
  // Canvas marks each late file itself, so it needs no such bound.
  if (!own && attempt.record.lms != Lms::canvas) arrival.not_before = earlier;
}

}  // namespace gridmark
