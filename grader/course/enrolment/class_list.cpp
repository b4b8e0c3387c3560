#include "course/enrolment/class_list.h"

#include <fmt/format.h>

#include <algorithm>

#include "course/enrolment/account_owners.h"
#include "course/roster/groups.h"
#include "course/run_folder/attempt_order.h"
#include "course/run_folder/roster_history.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

using Matches = std::vector<std::optional<std::size_t>>;

template <class T>
void append(const std::vector<T>& more, std::vector<T>& all) {
  all.insert(all.end(), more.begin(), more.end());
}

/// Merges two records of one person. If only one of them has accounts, its key is kept.
void merge(ClassMember other, ClassMember& into) {
  if (into.accounts.empty() && !other.accounts.empty()) std::swap(into, other);
  into.person.absorb(other.person);
  into.as_listed.absorb(other.as_listed);
  append(other.keys, into.keys);
  append(other.accounts, into.accounts);
  append(other.groups, into.groups);
  if (!into.roster_entry) into.roster_entry = other.roster_entry;
  if (other.roster_status == RosterStatus::listed) into.roster_status = RosterStatus::listed;
  into.mapped = into.mapped || other.mapped;
}

bool share_a_lab(const Account& a, const Account& b) {
  return a.attempts.empty() || b.attempts.empty() ||
         std::ranges::any_of(a.attempts, [&](const auto& lab) { return b.attempts.contains(lab.first); });
}

bool share_a_download(const Account& a, const Account& b) {
  return a.downloads.empty() || b.downloads.empty() ||
         std::ranges::any_of(a.downloads, [&](const std::string& download) { return b.downloads.contains(download); });
}

/// Whether two accounts that share `id` belong to one person. `holders` is the number of accounts with that id.
bool is_one_person(const PersonId& id, const Account& a, const Account& b, std::size_t holders, bool groups_are_known) {
  // Without a list of groups, one Moodle number may be a participant's in one lab and a group's in another.
  if (id.kind == IdKind::moodle) return groups_are_known || share_a_lab(a, b) || names_agree(a.person, b.person);
  if (id.kind != IdKind::number && id.kind != IdKind::other) return true;
  // Anyone can type such an id, so it joins two accounts only if one has replaced the other between downloads.
  return holders == 2 && a.lms == b.lms && a.lms != Lms::d2l && id_key(id.text) != "0" && !share_a_download(a, b);
}

bool has_later_work(const Account& a, const Account& b) {
  for (const auto& [lab, ours] : a.attempts) {
    const auto theirs = b.attempts.find(lab);
    if (theirs != b.attempts.end())
      return supersedes(ours[latest_of(ours).index], theirs->second[latest_of(theirs->second).index]);
  }
  const auto last = [](const Account& account) {
    int sequence = -1;
    for (const auto& [lab, attempts] : account.attempts)
      sequence = std::max(sequence, attempts[latest_of(attempts).index].sequence);
    return sequence;
  };
  return last(a) > last(b);
}

/// One member for each person in the downloads. Someone who was renamed gets the key of their latest work.
std::vector<ClassMember> from_accounts(const Manifest& manifest, const std::map<std::string, Person>& owners,
                                       bool groups_are_known) {
  std::map<std::pair<IdKind, std::string>, std::vector<std::string>> holders;
  const auto holders_of = [&](const PersonId& id) -> std::vector<std::string>& {
    return holders[{id.kind, id.kind == IdKind::other ? id.text : lower_case(id.text)}];
  };
  for (const auto& [key, person] : owners) {
    for (const PersonId& id : person.ids) holders_of(id).push_back(key);
  }
  std::vector<ClassMember> people;
  std::map<std::string, std::size_t> place;
  for (const auto& [key, person] : owners) {
    const Account& account = manifest.accounts.at(key);
    std::size_t at = people.size();
    for (const PersonId& id : person.ids) {
      const std::vector<std::string>& same = holders_of(id);
      if (same[0] != key && is_one_person(id, account, manifest.accounts.at(same[0]), same.size(), groups_are_known))
        at = place.at(same[0]);
    }
    place[key] = at;
    ClassMember own{{key, person, {key}}, {key}};
    if (at == people.size()) {
      people.push_back(std::move(own));
      continue;
    }
    if (has_later_work(account, manifest.accounts.at(people[at].student))) std::swap(own, people[at]);
    merge(std::move(own), people[at]);
  }
  return people;
}

Matches match(const std::vector<ClassMember>& people, const std::vector<Person>& list) {
  std::vector<Person> known;
  std::ranges::transform(people, std::back_inserter(known), &ClassMember::person);
  return match_people(known, list);
}

/// Returns `listed`, each merged with those of `people` who match it, followed by the unmatched `people`.
std::vector<ClassMember> joined(std::vector<ClassMember> people, std::vector<ClassMember> listed,
                                const Matches& matches) {
  std::vector<ClassMember> unmatched;
  for (std::size_t i = 0; i < people.size(); ++i) {
    if (!matches[i]) {
      unmatched.push_back(std::move(people[i]));
      continue;
    }
    ClassMember& entry = listed[*matches[i]];
    const ClassMember before = entry;
    if (entry.roster_status == RosterStatus::sheet_only) {
      entry = std::move(people[i]);
      merge(before, entry);
    } else {
      merge(std::move(people[i]), entry);
    }
    // The list's spelling of the name is preferred, because a download often has a squashed form such as "roeada".
    Person named = before.person;
    named.absorb(entry.person);
    entry.person = std::move(named);
    entry.sheet_entry = before.sheet_entry;
    if (before.roster_status == RosterStatus::dropped) entry.roster_status = RosterStatus::dropped;
  }
  append(unmatched, listed);
  return listed;
}

class ClassListBuilder {
 public:
  ClassListBuilder(const Manifest& manifest, const std::vector<Person>& sheet, const std::vector<Mapping>& mappings)
      : manifest_(manifest),
        mappings_(mappings),
        entries_(roster_entries(manifest)),
        roster_(entries_),
        sheet_(sheet_people(sheet)) {}

  ClassList build() && {
    std::vector<const PeopleList*> lists;
    for (const PeopleList* list : {&sheet_, &roster_}) {
      if (!list->people.empty()) lists.push_back(list);
    }
    for (const auto& [key, owner] : find_owners(manifest_, lists)) {
      if (owner.groups.empty()) list_.owners[key] = owner.person;
      for (const GroupRef& group : owner.groups) {
        group_accounts_[group].push_back(key);
        for (const auto& [lab, attempts] : manifest_.accounts.at(key).attempts) known_work_.emplace(group.list, lab);
      }
    }
    list_.people = from_accounts(manifest_, list_.owners, !lists.empty());
    if (!roster_.people.empty()) join_roster();
    if (!sheet_.people.empty()) join_sheet();
    std::ranges::stable_sort(list_.people, {}, &ClassMember::student);
    for (std::size_t i = 0; i < list_.people.size(); ++i) {
      for (const std::size_t group : list_.people[i].groups) list_.groups[group].members.push_back(i);
    }
    return std::move(list_);
  }

 private:
  /// The present roster, then those who have dropped. They are kept so that their work is not given to a namesake.
  static std::vector<RosterEntry> roster_entries(const Manifest& manifest) {
    std::vector<RosterEntry> entries = manifest.roster;
    append(manifest.dropped, entries);
    std::vector<Person> people = people_of(entries);
    add_participant_numbers(manifest, {}, people);
    for (std::size_t i = 0; i < people.size(); ++i) entries[i].person = std::move(people[i]);
    return entries;
  }

  std::vector<Person> sheet_people(std::vector<Person> people) const {
    add_participant_numbers(manifest_, roster_.people, people);
    return people;
  }

  /// Whether this list decides the lab's groups. Teams may have changed since the lab, so the sheet decides only if it
  /// knows groups that handed in work, and no roster that came with the lab's download does.
  bool has_groups_of(const PeopleList* list, const std::string& lab) const {
    const bool roster_decides = !known_work_.contains({&sheet_, lab}) ||
                                (known_work_.contains({&roster_, lab}) && manifest_.labs_with_roster.contains(lab));
    return (list == &roster_) == roster_decides;
  }

  void join_group(const GroupRef& group, const std::string& lab, ClassMember& person) {
    if (group.key.empty() || !has_groups_of(group.list, lab)) return;
    const auto [entry, is_new] = groups_.emplace(std::pair(group, lab), list_.groups.size());
    if (is_new) list_.groups.push_back({group_accounts_[group], {}, group.list == &roster_, lab});
    person.groups.push_back(entry->second);
  }

  static ClassMember listed(const PeopleList& list, std::size_t index, const std::string& key, RosterStatus status) {
    return {{key, list.people[index], {}, status}, {}, {}, {}, list.people[index]};
  }

  /// A match by name with the roster is not trusted if the sheet has two people of that name.
  bool has_namesake_on_sheet(const Person& person, const Person& on_roster) const {
    return sheet_.directory.with_name(person).size() > 1 && !share_an_id(person, on_roster);
  }

  void join_roster() {
    const std::size_t present = manifest_.roster.size();
    std::vector<ClassMember> entries;
    for (std::size_t i = 0; i < roster_.people.size(); ++i) {
      const std::string& key = entries_[i].key;
      // An account of someone else's may have the same key as this roster entry.
      const std::string apart = key + " (roster)";
      ClassMember& entry = entries.emplace_back(listed(roster_, i, manifest_.accounts.contains(key) ? apart : key,
                                                       i < present ? RosterStatus::listed : RosterStatus::dropped));
      entry.keys = {key, apart};
      for (const auto& [lab, group] : entries_[i].groups) join_group({&roster_, group_key(group)}, lab, entry);
      if (i < present) entry.roster_entry = i;
    }
    for (ClassMember& person : list_.people) person.roster_status = RosterStatus::unmatched;
    Matches matches = match(list_.people, roster_.people);
    for (std::size_t i = 0; i < matches.size(); ++i) {
      if (matches[i] && has_namesake_on_sheet(list_.people[i].person, roster_.people[*matches[i]])) matches[i].reset();
    }
    list_.people = joined(std::move(list_.people), std::move(entries), matches);
    rejoin_dropped();
  }

  /// Two rosters may share no column, so that one person seems both dropped and new. An account that matches both
  /// entries joins them again.
  void rejoin_dropped() {
    std::vector<ClassMember> dropped, others;
    for (ClassMember& person : list_.people) {
      const bool is_dropped = person.roster_status == RosterStatus::dropped && !person.accounts.empty();
      (is_dropped ? dropped : others).push_back(std::move(person));
    }
    const std::vector<Person> present = people_of(manifest_.roster);
    Matches matches = match(dropped, present);
    for (std::size_t i = 0; i < dropped.size(); ++i) {
      if (matches[i] &&
          (!others[*matches[i]].accounts.empty() || ids_contradict(dropped[i].as_listed, present[*matches[i]])))
        matches[i].reset();
      if (!matches[i]) continue;
      std::erase_if(dropped[i].groups,
                    [&](std::size_t group) { return entries_[*matches[i]].groups.contains(list_.groups[group].lab); });
    }
    list_.people = joined(std::move(dropped), std::move(others), matches);
  }

  /// Resolves the mappings, from an index in `list_.people` to an index on the sheet.
  std::map<std::size_t, std::size_t> read_mappings() {
    std::map<std::size_t, std::size_t> entries;
    if (mappings_.empty()) return entries;
    const StudentIndex students(list_.people);
    for (const Mapping& mapping : mappings_) {
      const std::optional<std::size_t> student =
          mapping.is_saved ? students.find(mapping.student) : students.at(mapping.student);
      const std::vector<std::size_t> found = sheet_.directory.find(mapping.id);
      if (student && found.size() == 1) {
        entries[*student] = found[0];
        continue;
      }
      const std::string mistake = fmt::format("the mapping gives {} the id `{}`, which matches {} on the sheet",
                                              mapping.student, mapping.id, found.empty() ? "no one" : "more than one");
      if (!mapping.is_saved) throw SetupError(mistake);
      if (student) list_.notes.push_back(mistake + ", so it is left aside; it is in the run's mapping.csv");
    }
    return entries;
  }

  void apply_mappings(Matches& matches) {
    const std::map<std::size_t, std::size_t> entries = read_mappings();
    std::map<std::size_t, std::size_t> claimed;
    for (const auto& [student, entry] : entries) {
      if (const auto [other, is_new] = claimed.emplace(entry, student); !is_new) {
        throw SetupError(fmt::format("the mapping gives one row of the sheet to both {} and {}",
                                     list_.people[other->second].student, list_.people[student].student));
      }
    }
    for (std::size_t i = 0; i < matches.size(); ++i) {
      ClassMember& person = list_.people[i];
      person.mapped = entries.contains(i);
      if (person.mapped) {
        matches[i] = entries.at(i);
      } else if (matches[i] && claimed.contains(*matches[i]) && !person.accounts.empty()) {
        matches[i].reset();
      }
    }
  }

  void join_sheet() {
    std::vector<ClassMember> entries;
    for (std::size_t i = 0; i < sheet_.people.size(); ++i) {
      const Person& person = sheet_.people[i];
      entries.push_back(
          listed(sheet_, i, person.name.empty() ? person.ids[0].text : person.name, RosterStatus::sheet_only));
      entries.back().sheet_entry = i;
      for (const std::string& lab : manifest_.labs) join_group({&sheet_, group_key(person.group)}, lab, entries.back());
    }
    Matches matches = match(list_.people, sheet_.people);
    apply_mappings(matches);
    list_.people = joined(std::move(list_.people), std::move(entries), matches);
  }

  const Manifest& manifest_;
  const std::vector<Mapping>& mappings_;
  const std::vector<RosterEntry> entries_;
  const PeopleList roster_, sheet_;
  std::map<GroupRef, std::vector<std::string>> group_accounts_;
  std::set<std::pair<const PeopleList*, std::string>> known_work_;  ///< the labs with work from a list's groups
  std::map<std::pair<GroupRef, std::string>, std::size_t> groups_;  ///< by group and lab: index in `list_.groups`
  ClassList list_;
};

}  // namespace

ClassList make_class_list(const Manifest& manifest, const std::vector<Person>& sheet,
                          const std::vector<Mapping>& mappings) {
  return ClassListBuilder(manifest, sheet, mappings).build();
}

}  // namespace gridmark
