#include "batch/enrolment.h"

#include <algorithm>
#include <span>

#include "intake/layout.h"
#include "people/names.h"

namespace gridmark {
namespace {

std::string key_of(const Person& person) { return folder_name(person.ids.empty() ? person.name : person.ids.front()); }

void append(const Submitters& more, Submitters& all) {
  for (const auto& [lab, submitters] : more) std::ranges::copy(submitters, std::back_inserter(all[lab]));
}

/// Everyone whom a download names. An account that a group of the roster is named for is no one.
std::vector<Enrolment> from_downloads(const Manifest& manifest, std::map<std::string, Submitters>& groups) {
  std::map<std::string, Enrolment> found;
  const auto enrolled = [&](const std::string& key, const Person& person) -> Submitters& {
    return found.try_emplace(key, Enrolment{key, person}).first->second.submitters;
  };
  for (const auto& [student, account] : manifest.accounts) {
    const auto group = groups.find(plain_letters(account.members.at(0).name));
    Submitters& own = group != groups.end() ? group->second : enrolled(student, account.members[0]);
    for (const Person& partner : std::span(account.members).subspan(1)) enrolled(key_of(partner), partner);
    for (const auto& [lab, receipt] : account.receipts) {
      own[lab].insert(own[lab].begin(), student);
      for (const Person& partner : receipt.partners) enrolled(key_of(partner), partner)[lab].push_back(student);
    }
  }
  std::vector<Enrolment> enrolments;
  enrolments.reserve(found.size());
  for (auto& [key, enrolment] : found) enrolments.push_back(std::move(enrolment));
  return enrolments;
}

void join_roster(const std::vector<Person>& roster, std::vector<Enrolment>& enrolments) {
  std::vector<Person> known;
  std::set<std::string> keys;
  for (Enrolment& enrolment : enrolments) {
    known.push_back(enrolment.person);
    keys.insert(enrolment.student);
    enrolment.off_roster = true;
  }
  const std::vector<std::optional<std::size_t>> matches = match_people(roster, known);
  for (std::size_t i = 0; i < roster.size(); ++i) {
    Person listed = roster[i];
    if (!matches[i]) {
      std::string key = key_of(listed);
      while (!keys.insert(key).second) key += "+";
      enrolments.push_back({key, listed});
      continue;
    }
    Enrolment& enrolment = enrolments[*matches[i]];
    listed.ids.insert(listed.ids.end(), enrolment.person.ids.begin(), enrolment.person.ids.end());
    if (listed.name.empty()) listed.name = enrolment.person.name;
    enrolment.person = listed;
    enrolment.off_roster = false;
  }
}

}  // namespace

std::vector<Enrolment> enrol(const Manifest& manifest) {
  std::map<std::string, Submitters> groups;
  for (const Person& person : manifest.roster) groups[plain_letters(person.group)];
  groups.erase("");
  std::vector<Enrolment> enrolments = from_downloads(manifest, groups);
  if (!manifest.roster.empty()) join_roster(manifest.roster, enrolments);

  for (const Enrolment& enrolment : enrolments) {
    const auto group = groups.find(plain_letters(enrolment.person.group));
    if (group != groups.end()) append(enrolment.submitters, group->second);
  }
  for (Enrolment& enrolment : enrolments) {
    const auto group = groups.find(plain_letters(enrolment.person.group));
    if (group != groups.end()) append(group->second, enrolment.submitters);
  }
  std::ranges::sort(enrolments, {}, &Enrolment::student);
  return enrolments;
}

}  // namespace gridmark
