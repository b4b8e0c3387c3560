#include "course/batch/import.h"

#include <fmt/format.h>

#include <algorithm>

#include "course/batch/arrival.h"
#include "course/enrolment/counted_attempt.h"
#include "course/roster/names.h"
#include "course/run_folder/attempt_order.h"
#include "course/run_folder/roster_history.h"
#include "course/run_folder/version_1.h"

namespace gridmark {
namespace {

/// The roster's people, and those whose usernames are known from an earlier Blackboard download.
std::vector<Person> known_people(const std::optional<Roster>& roster, const Manifest& manifest) {
  std::vector<Person> people = roster ? roster->people : people_of(manifest.roster);
  for (const auto& [key, account] : manifest.accounts) {
    if (account.lms == Lms::blackboard) people.push_back(account.person);
  }
  return people;
}

int next_sequence(const Manifest& manifest) {
  int last = 0;
  for (const auto& [key, account] : manifest.accounts) {
    for (const auto& [lab, attempts] : account.attempts) {
      for (const StoredAttempt& attempt : attempts) last = std::max(last, attempt.sequence);
    }
  }
  return last + 1;
}

void note_headers(const Source& source, StoredFile& file) {
  for (const auto& [path, text] : source.headers) file.headers.insert(composed(path.filename()));
  for (const fs::path& path : missing_headers(source)) file.missing_headers.insert(composed(path.filename()));
}

bool is_same_attempt(const StoredAttempt& a, const StoredAttempt& b) {
  return a.record.lms == b.record.lms && a.record.label == b.record.label && a.record.file_id == b.record.file_id &&
         a.content == b.content;
}

/// Adds what a further download says about an attempt that is already stored.
void update(StoredAttempt& known, const StoredAttempt& again) {
  LmsRecord& record = known.record;
  // If any download has this upload without the late mark, it was in time or its deadline was moved.
  if (record.lms == Lms::canvas) record.marked_late = record.marked_late && again.record.marked_late;
  const std::int64_t by_metadata = compare_times(again.record.as_of, record.as_of);
  if (const std::int64_t order = by_metadata != 0 ? by_metadata : compare_packing(again.record, record);
      record.lms == Lms::gradescope && order >= 0) {
    if (order > 0 || again.record.history.size() > record.history.size()) record.history = again.record.history;
    if (order > 0 || again.team.size() > known.team.size()) known.team = again.team;
    record.as_of = again.record.as_of;
  }
  if (compare_times(again.record.packed, record.packed) > 0) record.packed = again.record.packed;
  if (record.lms != Lms::gradescope && by_metadata > 0) record.as_of = again.record.as_of;
  known.handed_in = again.handed_in;
}

/// The place in the manifest of one of this download's attempts.
struct AttemptPlace {
  std::string account, lab;
  std::size_t index = 0;
  bool is_repeat = false;  ///< this same download was imported before
};

class Importer {
 public:
  Importer(RunFolder& run, const EarlierAttempts& before)
      : run_(run), manifest_(run.manifest), before_(before), sequence_(next_sequence(manifest_)) {}

  void add_people(const Download& download, const Submitter& submitter) {
    for (const Identity& who : submitter.members) add_account(who, download);
    Account& account = manifest_.accounts.at(submitter.members[0].key);
    for (const auto& [name, time] : submitter.lone_headers) {
      Moment& last = account.lone_headers.emplace(composed(name), time).first->second;
      if (compare_times(time, last) > 0) last = time;
    }
    std::vector<std::string>& names = account.file_names;
    names.clear();
    std::ranges::transform(submitter.file_names, std::back_inserter(names), composed);
  }

  void add_attempt(const std::string& lab, const LabAttempt& incoming, const Download& download) {
    const FileMatch& match = incoming.match;
    const std::string& owner = incoming.members[0].key;
    StoredAttempt attempt{
        incoming.record,
        {match.source ? run_.store_source({owner, lab}, *match.source) : "", owner, composed(match.origin),
         composed(match.problem), match.too_large, match.untouched, composed(match.build_doubt)},
        std::nullopt,
        incoming.content};
    if (match.source) note_headers(*match.source, attempt.handed_in);
    attempt.sequence = sequence_;
    for (const Identity& who : incoming.members) attempt.team.push_back(who.key);
    for (const Identity& who : incoming.members) {
      Account& account = add_account(who, download);
      if (incoming.record.lms == Lms::folders &&
          replace_with_staff_file(attempt, account_to_replace(who.key, lab), lab))
        continue;
      const bool is_repeat = !newcomers_.contains(who.key);
      places_.push_back({who.key, lab, merge(attempt, account.attempts[lab], is_repeat), is_repeat});
    }
  }

  /// A worksheet that comes with a download gives the times of that download's attempts.
  void take_times(const Roster& worksheet, const ClassList& list, const std::set<std::string>& labs) {
    std::map<std::string, const WorksheetEntry*> entries;
    for (const ClassMember& person : list.people) {
      if (!person.roster_entry) continue;
      const WorksheetEntry& entry = worksheet.worksheet[*person.roster_entry];
      for (const std::string& key : person.accounts) {
        if (!differ_in(IdKind::moodle, list.owners.at(key), worksheet.people[*person.roster_entry]))
          entries[key] = &entry;
      }
      for (const std::size_t group : person.groups) {
        if (!labs.contains(list.groups[group].lab)) continue;
        for (const std::string& key : list.groups[group].accounts) {
          if (!entries.contains(key) || !entries[key]->submitted) entries[key] = &entry;
        }
      }
    }
    for (const AttemptPlace& place : places_) {
      if (entries.contains(place.account)) take_time(*entries[place.account], place);
    }
  }

  std::vector<std::string> passed_over(const ClassList& list, const std::vector<std::string>& labs) const {
    std::set<const StoredAttempt*> offered;
    for (const AttemptPlace& place : places_)
      offered.insert(&manifest_.accounts.at(place.account).attempts.at(place.lab)[place.index]);
    std::vector<std::string> lines;
    for (const std::string& lab : labs) {
      const std::vector<std::optional<CountedAttempt>> all_counted = counted_attempts(lab, list, manifest_);
      for (std::size_t i = 0; i < all_counted.size(); ++i) {
        if (!all_counted[i]) continue;
        const std::vector<const StoredAttempt*> own = own_attempts(list.people[i], lab, offered);
        if (own.empty() || std::ranges::count(own, all_counted[i]->attempt) > 0) continue;
        lines.push_back(fmt::format("{} {}: {} counts, not {}", list.people[i].student, lab,
                                    attempt_text(*all_counted[i]->attempt), attempt_text(*own[latest_of(own).index])));
      }
    }
    return lines;
  }

 private:
  std::vector<const StoredAttempt*> own_attempts(const ClassMember& person, const std::string& lab,
                                                 const std::set<const StoredAttempt*>& among) const {
    std::vector<const StoredAttempt*> own;
    for (const std::string& key : person.accounts) {
      const auto& attempts = manifest_.accounts.at(key).attempts;
      if (!attempts.contains(lab)) continue;
      for (const StoredAttempt& attempt : attempts.at(lab)) {
        if (among.contains(&attempt)) own.push_back(&attempt);
      }
    }
    return own;
  }

  Account& add_account(const Identity& who, const Download& download) {
    const auto [entry, is_new] = manifest_.accounts.try_emplace(who.key);
    Account& account = entry->second;
    if (download.lms != Lms::folders || is_new) {
      Person person = who.person;
      // A student can change their own number in Gradescope, so a new id replaces older ids of its kind.
      std::erase_if(account.person.ids, [&](const PersonId& id) { return person.id(id.kind) != nullptr; });
      person.absorb(account.person);
      account.lms = download.lms;
      account.person = person;
      account.title = who.title;
      account.readings = who.readings;
    }
    if (account.downloads.insert(download.digest.substr(0, kDownloadDigits)).second) newcomers_.insert(who.key);
    return account;
  }

  /// The staff name a folder by the student's key in the gradebook, which need not be the key of the account.
  std::string account_to_replace(const std::string& key, const std::string& lab) const {
    const auto earlier = before_.find({lab, key});
    return earlier == before_.end() || earlier->second.account_to_replace.empty() ? key
                                                                                  : earlier->second.account_to_replace;
  }

  /// Makes `given` the replacement of the account's latest attempt. Returns false if that attempt is not an LMS's.
  bool replace_with_staff_file(const StoredAttempt& given, const std::string& key, const std::string& lab) {
    std::vector<StoredAttempt>& own = manifest_.accounts.at(key).attempts[lab];
    if (own.empty() || own[latest_of(own).index].record.lms == Lms::folders) return false;
    const StoredAttempt counted = own[latest_of(own).index];
    if (counted.replacement && counted.replacement->source == given.handed_in.source && !latest_of(own).rival)
      return true;
    for (const std::string& member : counted.team[0] == key ? counted.team : std::vector{key}) {
      for (StoredAttempt& attempt : manifest_.accounts.at(member).attempts.at(lab)) {
        if (!is_same_attempt(attempt, counted)) continue;
        attempt.replacement = given.handed_in;
        attempt.replacement->untouched = false;
        attempt.sequence = sequence_;
      }
    }
    return true;
  }

  std::size_t merge(const StoredAttempt& attempt, std::vector<StoredAttempt>& attempts, bool is_repeat) const {
    for (std::size_t i = 0; i < attempts.size(); ++i) {
      StoredAttempt& known = attempts[i];
      if (is_migrated_copy(known, attempt)) {
        const StoredAttempt migrated = std::exchange(known, attempt);
        known.replacement = migrated.replacement;
        known.assumed_days = migrated.assumed_days;
        return i;
      }
      if (!is_same_attempt(known, attempt)) continue;
      update(known, attempt);
      // Folders and Moodle do not label attempts, so earlier files that come again count as handed in anew.
      const bool comes_back = attempt.record.lms == Lms::folders || (attempt.record.lms == Lms::moodle && !is_repeat);
      if (comes_back && latest_of(attempts).index != i) known.sequence = sequence_;
      return i;
    }
    attempts.push_back(attempt);
    return attempts.size() - 1;
  }

  void take_time(const WorksheetEntry& entry, const AttemptPlace& place) {
    std::vector<StoredAttempt>& attempts = manifest_.accounts.at(place.account).attempts.at(place.lab);
    LmsRecord& record = attempts[place.index].record;
    if (record.lms != Lms::moodle || compare_times(entry.submitted, record.time) < 0) return;
    if (entry.extension) record.extension = entry.extension;
    record.has_unread_extension = entry.has_unread_extension;
    // If this download was imported before, a later time on the worksheet belongs to an attempt that it lacks.
    if (record.time && (!entry.submitted || (place.is_repeat && latest_of(attempts).index == place.index))) return;
    record.time = entry.submitted;
    record.unread_time = entry.unread_time;
    record.marked_late = entry.marked_late;
  }

  static constexpr std::size_t kDownloadDigits = 12;

  RunFolder& run_;
  Manifest& manifest_;
  const EarlierAttempts& before_;
  int sequence_;
  std::set<std::string> newcomers_;  ///< the accounts for which this download is new
  std::vector<AttemptPlace> places_;
};

/// A stray file is forgotten once it turns up as a student's, or once its download no longer has it.
void update_strays(const fs::path& path, const Download& download, Manifest& manifest) {
  const std::string place = composed(fs::weakly_canonical(fs::absolute(path)));
  std::erase_if(manifest.strays, [&](const StrayWork& stray) {
    return stray.download == place || download.placed_files.contains(stray.content);
  });
  for (const Stray& stray : download.strays) {
    if (!stray.content.empty()) manifest.strays.push_back({composed(stray.name), stray.content, place});
  }
}

}  // namespace

ImportedDownload import_download(const fs::path& path, const std::vector<LabWithStub>& labs,
                                 const std::vector<std::string>& all_labs, std::optional<Roster> roster,
                                 RunFolder& run) {
  Manifest& manifest = run.manifest;
  const ClassList earlier = make_class_list(manifest);
  const EarlierAttempts before = copy_counted_attempts(earlier, manifest);
  if (std::vector<Adjustment> decided = run.adjustments(); tie_times_to_files(decided, earlier, manifest))
    run.save_adjustments(in_force(decided));
  Importer importer(run, before);
  ImportedDownload imported;
  std::set<std::string> with_work;
  // An unreadable archive might hold any lab. It is recorded only for the labs that the download turns out to have.
  std::vector<std::pair<std::string, LabAttempt>> unreadable;
  const IntakeOptions options{labs, all_labs, known_people(roster, manifest)};
  imported.download = read_download(path, options, [&](const Download& download, const Submitter& submitter) {
    importer.add_people(download, submitter);
    for (const auto& [lab, attempts] : submitter.attempts) {
      for (const LabAttempt& incoming : attempts) {
        if (incoming.match.origin.empty() && labs.size() > 1) {
          unreadable.emplace_back(lab, incoming);
          continue;
        }
        importer.add_attempt(lab, incoming, download);
        if (!incoming.match.untouched || labs.size() == 1) with_work.insert(lab);
        if (with_work.contains(lab) || manifest.labs.contains(lab)) imported.labs.insert(lab);
      }
    }
  });
  for (const auto& [lab, incoming] : unreadable) {
    if (imported.labs.contains(lab)) importer.add_attempt(lab, incoming, imported.download);
  }
  update_strays(path, imported.download, manifest);
  if (roster) {
    roster->find_groups(moodle_titles(manifest));
    replace_roster(roster->people, manifest);
  }
  for (const std::string& lab : with_work) {
    if (roster || !manifest.labs.contains(lab)) set_groups_of(lab, manifest);
    if (roster) manifest.labs_with_roster.insert(lab);
  }
  const ClassList list = make_class_list(manifest);
  if (roster && !roster->worksheet.empty()) importer.take_times(*roster, list, imported.labs);
  // Where the best attempt counts, only grading can tell which that is.
  std::vector<std::string> by_latest;
  std::ranges::copy_if(manifest.labs, std::back_inserter(by_latest),
                       [&](const std::string& lab) { return run.course.lab(lab).attempt == AttemptRule::latest; });
  imported.changes = changes_since(before, list, manifest, by_latest);
  imported.passed_over = importer.passed_over(list, by_latest);
  return imported;
}

}  // namespace gridmark
