#include "course/run_folder/roster_history.h"

#include <algorithm>

#include "course/roster/groups.h"

namespace gridmark {
namespace {

/// The keys that are taken, each with the number of people who would have had it.
using KeyCounts = std::map<std::string, int>;

std::string new_key(const Person& person, KeyCounts& taken) {
  const std::string wanted = folder_name(person.ids.empty() ? person.name : person.ids.front().text);
  for (int& count = taken[wanted];;) {
    std::string key = wanted + (count == 0 ? "" : count == 1 ? "+" : "+" + std::to_string(count));
    if (count++ == 0 || taken.emplace(key, 1).second) return key;
  }
}

/// Whether someone on the roster has this id. Kinds must agree: a Canvas id may equal another's student number.
bool is_given(const PersonId& id, const PersonIndex& roster) {
  return std::ranges::any_of(roster.with_id(id.text), [&](std::size_t holder) {
    return std::ranges::any_of(roster[holder].ids, [&](const PersonId& theirs) {
      return id_key(theirs.text) == id_key(id.text) &&
             (theirs.kind == id.kind || theirs.kind == IdKind::other || id.kind == IdKind::other);
    });
  });
}

}  // namespace

std::vector<Person> people_of(const std::vector<RosterEntry>& entries) {
  std::vector<Person> people;
  std::ranges::transform(entries, std::back_inserter(people), &RosterEntry::person);
  return people;
}

void set_groups_of(const std::string& lab, Manifest& manifest) {
  for (std::vector<RosterEntry>* entries : {&manifest.roster, &manifest.dropped}) {
    for (RosterEntry& entry : *entries) entry.groups[lab] = entry.person.group;
  }
}

void replace_roster(const std::vector<Person>& people, Manifest& manifest) {
  std::vector<RosterEntry> earlier = std::exchange(manifest.roster, {});
  earlier.insert(earlier.end(), manifest.dropped.begin(), manifest.dropped.end());
  manifest.dropped.clear();
  const std::vector<std::optional<std::size_t>> matches = match_people(people, people_of(earlier));
  KeyCounts taken;
  const PersonIndex directory(people);
  for (RosterEntry& entry : earlier) {
    taken[entry.key] = 1;
    // An id on the new roster belongs only to the person who has it there, so earlier entries lose it.
    std::erase_if(entry.person.ids, [&](const PersonId& id) { return is_given(id, directory); });
  }

  std::vector<bool> stays(earlier.size());
  std::set<std::string> regrouped;
  for (std::size_t i = 0; i < people.size(); ++i) {
    RosterEntry& entry = manifest.roster.emplace_back(RosterEntry{"", people[i]});
    if (!matches[i] || stays[*matches[i]]) {
      entry.key = new_key(people[i], taken);
      continue;
    }
    stays[*matches[i]] = true;
    const RosterEntry& before = earlier[*matches[i]];
    entry.key = before.key;
    entry.groups = before.groups;
    entry.person.absorb(before.person);
    entry.person.group = people[i].group;
    if (group_key(before.person.group) != group_key(people[i].group)) regrouped.insert(group_key(people[i].group));
  }
  for (std::size_t i = 0; i < earlier.size(); ++i) {
    if (stays[i]) continue;
    // A dropped student's file still counts for their partners, but not for others who now use the group's name.
    if (regrouped.contains(group_key(earlier[i].person.group))) earlier[i].person.group.clear();
    manifest.dropped.push_back(std::move(earlier[i]));
  }
}

std::set<std::string> moodle_titles(const Manifest& manifest) {
  std::set<std::string> titles;
  for (const auto& [key, account] : manifest.accounts) {
    if (account.lms == Lms::moodle) titles.insert(account.title);
  }
  return titles;
}

}  // namespace gridmark
