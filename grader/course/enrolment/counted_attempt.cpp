#include "course/enrolment/counted_attempt.h"

#include <fmt/format.h>

#include <algorithm>

#include "course/enrolment/account_owners.h"
#include "course/run_folder/attempt_order.h"

namespace gridmark {
namespace {

const StoredAttempt* latest_attempt(const std::string& key, const std::string& lab, const Manifest& manifest) {
  const Account& account = manifest.accounts.at(key);
  const auto attempts = account.attempts.find(lab);
  return attempts == account.attempts.end() ? nullptr : &attempts->second[latest_of(attempts->second).index];
}

/// Each partner's account has a copy of a joint attempt. It is graded once, under the first for whom it counts.
std::string graded_under(const std::string& key, const StoredAttempt& attempt, const std::string& lab,
                         const Manifest& manifest) {
  for (const std::string& member : attempt.team) {
    if (member == key) break;
    const StoredAttempt* theirs = latest_attempt(member, lab, manifest);
    if (theirs != nullptr && theirs->record.label == attempt.record.label &&
        counted_file(manifest.accounts.at(member).attempts.at(lab)).source ==
            counted_file(manifest.accounts.at(key).attempts.at(lab)).source) {
      return member;
    }
  }
  return key;
}

/// Whether a newer Gradescope export has this same attempt for a partner, but no longer lists `key` on it.
bool was_taken_off(const std::string& key, const StoredAttempt& attempt, const std::string& lab,
                   const Manifest& manifest) {
  return std::ranges::any_of(attempt.team, [&](const std::string& member) {
    const StoredAttempt* theirs = member == key ? nullptr : latest_attempt(member, lab, manifest);
    if (theirs == nullptr || theirs->record.label.empty() || theirs->record.label != attempt.record.label) return false;
    // An export from before this student joined also lacks them, and may have later times, but has fewer partners.
    const bool is_newer = compare_packing(theirs->record, attempt.record) > 0 ||
                          (theirs->team.size() >= attempt.team.size() && supersedes(*theirs, attempt));
    return is_newer && std::ranges::count(theirs->team, key) == 0;
  });
}

/// The name of a header that the attempt includes, and that was sent alone in another download. Empty if none was.
std::string header_sent_apart(const Account& account, const StoredAttempt& attempt) {
  if (attempt.replacement) return "";
  for (const auto& [name, time] : account.lone_headers) {
    const bool is_newer = compare_times(time, attempt.record.as_of) > 0 && attempt.handed_in.headers.contains(name);
    if (is_newer || attempt.handed_in.missing_headers.contains(name)) return name;
  }
  return "";
}

/// Why the staff must decide whether this attempt counts as it is. Empty if they need not.
std::string doubt_about(const std::string& key, const StoredAttempt& attempt, const std::string& lab,
                        const Manifest& manifest) {
  if (was_taken_off(key, attempt, lab, manifest))
    return fmt::format("a newer export no longer has {} on {}", key, attempt.record.label);
  const std::string header = header_sent_apart(manifest.accounts.at(key), attempt);
  return header.empty() ? ""
                        : header + " came in another download than the file that includes it; grade one that has both";
}

std::optional<CountedAttempt> latest_among(const std::vector<std::string>& accounts, const std::string& lab,
                                           const Manifest& manifest) {
  std::vector<std::string> keys;
  std::vector<const StoredAttempt*> attempts;
  for (const std::string& key : accounts) {
    if (const StoredAttempt* attempt = latest_attempt(key, lab, manifest)) {
      keys.push_back(key);
      attempts.push_back(attempt);
    }
  }
  if (attempts.empty()) return std::nullopt;
  const auto [index, rival] = latest_of(attempts);
  CountedAttempt counted{graded_under(keys[index], *attempts[index], lab, manifest), attempts[index]};
  if (rival) {
    counted.conflict =
        fmt::format("{} and {} have different files, and nothing says which is the latest", keys[index], keys[*rival]);
  } else {
    counted.conflict = doubt_about(keys[index], *attempts[index], lab, manifest);
  }
  return counted;
}

/// If two members handed in the same file, the earlier attempt counts.
bool came_earlier(const CountedAttempt& a, const CountedAttempt& b) {
  const LmsRecord &ours = a.attempt->record, &theirs = b.attempt->record;
  return ours.marked_late != theirs.marked_late ? theirs.marked_late : compare_times(ours.time, theirs.time) < 0;
}

/// The attempt that counts for a group. It has a conflict if the members handed in different files.
std::optional<CountedAttempt> counted_for_group(const Group& group,
                                                const std::vector<std::optional<CountedAttempt>>& own,
                                                const std::string& lab, const Manifest& manifest) {
  std::vector<CountedAttempt> found;
  if (const std::optional<CountedAttempt> named = latest_among(group.accounts, lab, manifest)) found.push_back(*named);
  for (const std::size_t member : group.members) {
    if (group.shares_members_files && own[member]) found.push_back(*own[member]);
  }
  const auto is_stub = [](const CountedAttempt& counted) { return counted.attempt->file().untouched; };
  if (!std::ranges::all_of(found, is_stub)) std::erase_if(found, is_stub);
  if (found.empty()) return std::nullopt;
  CountedAttempt counted = *std::ranges::min_element(found, came_earlier);
  for (const CountedAttempt& other : found) {
    if (other.attempt->file().source != counted.attempt->file().source && !is_stub(other))
      counted.conflict =
          fmt::format("{} and {} handed in different files for the group", counted.account, other.account);
  }
  return counted;
}

/// Whether `now` is the same file as `before`, handed in at the same time. Only learning that time is no change.
bool is_unchanged(const StoredAttempt& before, const StoredAttempt& now) {
  if (before.file().origin != now.file().origin || before.file().source != now.file().source) return false;
  if (before.replacement || now.replacement) return before.replacement && now.replacement;
  if (before.record.time) return before.record.time == now.record.time;
  return before.record.file_id == 0 || before.record.file_id == now.record.file_id;
}

/// The person's own accounts, then those of their group and of its other members.
std::vector<std::string> accounts_for(const ClassMember& person, const std::string& lab, const ClassList& list) {
  std::vector<std::string> keys = person.accounts;
  for (const std::size_t index : person.groups) {
    const Group& group = list.groups[index];
    if (group.lab != lab) continue;
    std::ranges::copy(group.accounts, std::back_inserter(keys));
    for (const std::size_t member : group.members) {
      if (group.shares_members_files) std::ranges::copy(list.people[member].accounts, std::back_inserter(keys));
    }
  }
  return keys;
}

/// The first partner whose account has this joint attempt's file, so that it is graded only once.
std::string first_holder(const std::string& key, const StoredAttempt& attempt, const std::string& lab,
                         const Manifest& manifest) {
  const auto has_the_file = [&](const StoredAttempt& other) { return other.file().source == attempt.file().source; };
  for (const std::string& member : attempt.team) {
    const auto& theirs = manifest.accounts.at(member).attempts;
    if (!attempt.file().source.empty() && theirs.contains(lab) && std::ranges::any_of(theirs.at(lab), has_the_file))
      return member;
  }
  return key;
}

/// All real work under these accounts, with `latest` first. Files that differ are no conflict, as their scores decide.
std::vector<CountedAttempt> all_attempts(const CountedAttempt& latest, const std::vector<std::string>& keys,
                                         const std::string& lab, const Manifest& manifest) {
  std::vector<CountedAttempt> all;
  for (const std::string& key : keys) {
    const auto& attempts = manifest.accounts.at(key).attempts;
    if (!attempts.contains(lab)) continue;
    for (const StoredAttempt& attempt : attempts.at(lab)) {
      const bool is_latest = &attempt == latest.attempt;
      if (std::ranges::count(all, &attempt, &CountedAttempt::attempt) > 0) continue;
      if (!is_latest && (attempt.file().untouched || attempt.file().too_large)) continue;
      all.insert(is_latest ? all.begin() : all.end(),
                 {first_holder(key, attempt, lab, manifest), &attempt, doubt_about(key, attempt, lab, manifest)});
    }
  }
  return all;
}

std::vector<CountedAttempt> with_earlier_copies(const CountedAttempt& latest, const std::string& lab,
                                                const Manifest& manifest) {
  std::vector<CountedAttempt> copies{latest};
  const StoredFile& file = latest.attempt->file();
  if (!latest.conflict.empty() || file.source.empty() || file.untouched) return copies;
  for (const StoredAttempt& other : manifest.accounts.at(latest.account).attempts.at(lab)) {
    const bool is_copy = other.file().source == file.source && other.team == latest.attempt->team;
    if (is_copy && supersedes(*latest.attempt, other)) copies.push_back({latest.account, &other});
  }
  return copies;
}

}  // namespace

std::vector<std::optional<CountedAttempt>> counted_attempts(const std::string& lab, const ClassList& list,
                                                            const Manifest& manifest) {
  std::vector<std::optional<CountedAttempt>> all_counted, of_groups;
  all_counted.reserve(list.people.size());
  of_groups.reserve(list.groups.size());
  for (const ClassMember& person : list.people) all_counted.push_back(latest_among(person.accounts, lab, manifest));
  for (const Group& group : list.groups)
    of_groups.push_back(group.lab == lab ? counted_for_group(group, all_counted, lab, manifest) : std::nullopt);
  for (std::size_t i = 0; i < all_counted.size(); ++i) {
    for (const std::size_t group : list.people[i].groups) {
      const std::optional<CountedAttempt>& shared = of_groups[group];
      if (shared &&
          (!all_counted[i] || (all_counted[i]->attempt->file().untouched && !shared->attempt->file().untouched)))
        all_counted[i] = shared;
    }
  }
  return all_counted;
}

std::vector<std::vector<CountedAttempt>> competing_attempts(const std::string& lab, const ClassList& list,
                                                            const RunFolder& run) {
  const std::vector<std::optional<CountedAttempt>> latest = counted_attempts(lab, list, run.manifest);
  const bool best_counts = run.course.lab(lab).attempt == AttemptRule::best;
  std::vector<std::vector<CountedAttempt>> competing(latest.size());
  for (std::size_t i = 0; i < latest.size(); ++i) {
    if (!latest[i]) continue;
    if (best_counts) {
      competing[i] = all_attempts(*latest[i], accounts_for(list.people[i], lab, list), lab, run.manifest);
    } else {
      competing[i] =
          run.course.lists(lab) ? with_earlier_copies(*latest[i], lab, run.manifest) : std::vector{*latest[i]};
    }
  }
  return competing;
}

std::optional<SubmissionKey> submission_of(const CountedAttempt& counted, const std::string& lab,
                                           const RunFolder& run) {
  SubmissionKey latest{counted.account, lab};
  if (run.course.lab(lab).attempt == AttemptRule::latest) return latest;
  const std::string& source = counted.attempt->file().source;
  if (!source.empty()) return source == run.file(latest).source ? latest : SubmissionKey{counted.account, lab, source};
  return counted.attempt == latest_attempt(counted.account, lab, run.manifest) ? std::optional(latest) : std::nullopt;
}

std::string possible_group_name(const ClassMember& person, const std::string& lab, const ClassList& list,
                                const Manifest& manifest) {
  const auto shares_files = [&](std::size_t group) {
    return list.groups[group].shares_members_files && list.groups[group].lab == lab;
  };
  if (person.mapped || std::ranges::any_of(person.groups, shares_files)) return "";
  std::string name;
  for (const std::string& key : person.accounts) {
    const Account& account = manifest.accounts.at(key);
    if (account.lms != Lms::canvas || !account.attempts.contains(lab)) continue;
    const Person& named = list.owners.at(key);
    if (person.as_listed.name.empty() ? !looks_like_group(named.name) : names_agree(named, person.as_listed)) return "";
    name = named.name;
  }
  return name;
}

std::vector<SubmissionKey> submissions_to_grade(const RunFolder& run, const std::set<std::string>& labs) {
  const ClassList list = make_class_list(run.manifest);
  std::vector<SubmissionKey> submissions;
  for (const std::string& lab : labs) {
    std::set<std::pair<std::string, std::string>> files;
    for (const std::vector<CountedAttempt>& theirs : competing_attempts(lab, list, run)) {
      for (const CountedAttempt& counted : theirs) {
        if (const auto key = submission_of(counted, lab, run)) files.emplace(key->account, key->earlier_source);
      }
    }
    for (const auto& [account, source] : files) submissions.push_back({account, lab, source});
  }
  return submissions;
}

EarlierAttempts copy_counted_attempts(const ClassList& list, const Manifest& manifest) {
  EarlierAttempts copies;
  for (const std::string& lab : manifest.labs) {
    const std::vector<std::optional<CountedAttempt>> all_counted = counted_attempts(lab, list, manifest);
    for (std::size_t i = 0; i < all_counted.size(); ++i) {
      const std::optional<CountedAttempt>& counted = all_counted[i];
      for (const std::string& key : list.people[i].keys) {
        copies.erase({lab, key});
        if (!counted) continue;
        const bool is_own = std::ranges::count(list.people[i].accounts, counted->account) > 0;
        copies[{lab, key}] = {*counted->attempt,
                              is_own || counted->attempt->handed_in.source.empty() ? counted->account : ""};
      }
    }
  }
  return copies;
}

std::vector<std::string> changes_since(const EarlierAttempts& before, const ClassList& list, const Manifest& manifest,
                                       const std::vector<std::string>& labs) {
  std::vector<std::string> changes;
  for (const std::string& lab : labs) {
    const std::vector<std::optional<CountedAttempt>> all_counted = counted_attempts(lab, list, manifest);
    for (std::size_t i = 0; i < all_counted.size(); ++i) {
      const ClassMember& person = list.people[i];
      const auto key = std::ranges::find_if(person.keys, [&](const auto& k) { return before.contains({lab, k}); });
      if (key == person.keys.end()) continue;
      const StoredAttempt& was = before.at({lab, *key}).attempt;
      const std::optional<CountedAttempt>& now = all_counted[i];
      if (now && is_unchanged(was, *now->attempt)) continue;
      changes.push_back(fmt::format("{} {}: {} -> {}", person.student, lab, attempt_text(was),
                                    now ? attempt_text(*now->attempt) : "nothing"));
    }
  }
  return changes;
}

}  // namespace gridmark
