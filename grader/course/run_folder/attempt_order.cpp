#include "course/run_folder/attempt_order.h"

#include <fmt/format.h>

#include <algorithm>

namespace gridmark {
namespace {

/// Gradescope activates each new attempt. So if a later attempt is inactive, this one was activated again after it.
bool was_made_active_again(const LmsRecord& record) {
  return std::ranges::any_of(record.history,
                             [&](const Moment& other) { return compare_times(other, record.time) > 0; });
}

/// Whether the student may have left `alone` to join a partner's earlier attempt. That removes `alone` from the next
/// export, and if `alone` had the latest time in its export, the newer export then seems to be the older.
bool may_have_joined(const StoredAttempt& together, const StoredAttempt& alone) {
  return together.team.size() > alone.team.size() && alone.record.as_of == alone.record.time &&
         compare_times(together.record.as_of, alone.record.as_of) < 0 &&
         std::ranges::count(alone.record.history, together.record.time) == 0;
}

/// An export has each student's active attempt, so the newer export wins. A change of partners leaves no time in the
/// metadata, and then only the times of the archives show which export is newer.
std::int64_t gradescope_order(const StoredAttempt& a, const StoredAttempt& b) {
  if (may_have_joined(a, b) || may_have_joined(b, a)) return compare_packing(a.record, b.record);
  if (const std::int64_t order = compare_times(a.record.as_of, b.record.as_of)) return order;
  if (const std::int64_t order = compare_packing(a.record, b.record)) return order;
  if (a.team.size() != b.team.size()) return std::ssize(a.team) - std::ssize(b.team);
  return static_cast<int>(was_made_active_again(a.record)) - static_cast<int>(was_made_active_again(b.record));
}

std::int64_t lms_order(const StoredAttempt& a, const StoredAttempt& b) {
  const LmsRecord &ours = a.record, &theirs = b.record;
  if (ours.lms == Lms::gradescope && theirs.lms == Lms::gradescope) return gradescope_order(a, b);
  if (ours.file_id != 0 && theirs.file_id != 0 && ours.file_id != theirs.file_id)
    return ours.file_id > theirs.file_id ? 1 : -1;
  if (const std::int64_t order = compare_times(ours.time, theirs.time)) return order;
  return ours.lms == theirs.lms ? compare_times(ours.packed, theirs.packed) : 0;
}

}  // namespace

std::int64_t compare_times(const std::optional<Moment>& a, const std::optional<Moment>& b) {
  return a && b ? a->since(*b).count() : 0;
}

std::int64_t compare_packing(const LmsRecord& a, const LmsRecord& b) { return compare_times(a.packed, b.packed) / 60; }

bool supersedes(const StoredAttempt& a, const StoredAttempt& b) {
  if (a.file().untouched != b.file().untouched) return b.file().untouched;
  if (const std::int64_t order = lms_order(a, b)) return order > 0;
  // If the same files come again under another label, the staff's replacement for them still counts.
  if (a.content == b.content && a.replacement.has_value() != b.replacement.has_value())
    return a.replacement.has_value();
  return a.sequence > b.sequence;
}

Latest latest_of(const std::vector<const StoredAttempt*>& attempts) {
  Latest latest;
  for (std::size_t i = 1; i < attempts.size(); ++i) {
    if (supersedes(*attempts[i], *attempts[latest.index])) latest.index = i;
  }
  const StoredAttempt& chosen = *attempts[latest.index];
  for (std::size_t i = 0; i < attempts.size(); ++i) {
    if (!supersedes(chosen, *attempts[i]) && attempts[i]->file().source != chosen.file().source) latest.rival = i;
  }
  return latest;
}

Latest latest_of(const std::vector<StoredAttempt>& attempts) {
  std::vector<const StoredAttempt*> each;
  each.reserve(attempts.size());
  for (const StoredAttempt& attempt : attempts) each.push_back(&attempt);
  return latest_of(each);
}

StoredFile counted_file(const std::vector<StoredAttempt>& attempts) {
  const Latest latest = latest_of(attempts);
  if (!latest.rival) return attempts[latest.index].file();
  return {.problem = "there are attempts that differ, and their times do not say which is the latest"};
}

std::string attempt_text(const StoredAttempt& attempt) {
  const LmsRecord& record = attempt.record;
  const StoredFile& file = attempt.file();
  const std::string name = fmt::format("{} ({:.8})", file.origin.empty() ? "files" : file.origin,
                                       file.source.empty() ? "no file" : file.source);
  if (attempt.replacement) return "the staff's " + name;
  if (record.time) return name + " of " + to_text(*record.time);
  return record.file_id == 0 ? name : fmt::format("{}, upload {}", name, record.file_id);
}

}  // namespace gridmark
