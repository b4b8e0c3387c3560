#include "course/enrolment/account_owners.h"

#include <algorithm>

#include "course/intake/lms_names.h"
#include "course/roster/groups.h"
#include "course/roster/names.h"
#include "course/run_folder/roster_history.h"
#include "support/text.h"

namespace gridmark {
namespace {

/// The key of a group's name after an LMS has removed the characters that a folder's name cannot have.
std::string folder_spelling(std::string name) {
  std::erase_if(name, [](char letter) { return contains(R"(&<>"`|':\/?*)", {&letter, 1}); });
  return group_key(name);
}

bool is_named_for(const Person& account, const Person* holder) {
  return holder != nullptr && !account.name.empty() && !holder->name.empty() && names_agree(account, *holder);
}

/// How many accounts in one lab's Moodle download have the same name as the listed person with their number.
struct MoodleNames {
  int agreeing = 0, differing = 0;
};

std::map<std::string, MoodleNames> moodle_names(const Manifest& manifest, const PeopleList& list) {
  std::map<std::string, MoodleNames> by_lab;
  for (const auto& [key, account] : manifest.accounts) {
    const Person* holder = account.lms == Lms::moodle ? list.holder(account.person) : nullptr;
    if (holder == nullptr) continue;
    for (const auto& [lab, attempts] : account.attempts) {
      by_lab[lab].agreeing += is_named_for(account.person, holder) ? 1 : 0;
      by_lab[lab].differing += names_agree(account.person, *holder) ? 0 : 1;
    }
  }
  return by_lab;
}

/// Whether the account's Moodle number may be a group's. A download is either all by person or all by group, so if any
/// name in it agrees with its number, a name that differs is only a person who was renamed.
bool may_be_group_number(const Account& account, const PeopleList& list,
                         const std::map<std::string, MoodleNames>& names) {
  const Person* holder = list.holder(account.person);
  if (holder == nullptr || account.person.name.empty() || is_named_for(account.person, holder)) return false;
  if (looks_like_group(account.title)) return true;
  return !holder->name.empty() && std::ranges::any_of(account.attempts, [&](const auto& lab) {
    const MoodleNames& seen = names.at(lab.first);
    return seen.agreeing == 0 && (list.has_groups() || seen.differing > 1);
  });
}

Person listed_username(const Account& account, const std::vector<const PeopleList*>& lists) {
  for (const Person& reading : account.readings) {
    if (std::ranges::any_of(lists, [&](const PeopleList* list) { return list->holder(reading) != nullptr; }))
      return reading;
  }
  return account.person;
}

/// Chooses among the ways to split an account's name. Intake's choice holds unless a list supports another. Returns an
/// empty person if the lists leave it in doubt.
Person chosen_reading(const Account& account, const std::vector<const PeopleList*>& lists) {
  if (account.lms == Lms::blackboard) return listed_username(account, lists);
  for (const PeopleList* list : lists) {
    if (const auto confirmed = confirmed_reading(account.readings, list->directory))
      return account.readings[*confirmed];
  }
  for (const PeopleList* list : lists) {
    for (const Person& reading : account.readings) {
      // A roster without Canvas's ids can still know the name.
      if (!list->directory.with_name(reading).empty() || list->group_titled(reading.name, Lms::canvas)) return reading;
    }
  }
  // "warp_2_143_908" may be student 2's or the group Warp_2's, so a neighbouring reading with a listed id is a doubt.
  const auto words = [](const Person& person) { return std::ranges::count(person.name, '_'); };
  for (const PeopleList* list : lists) {
    for (const Person& reading : account.readings) {
      if (std::abs(words(reading) - words(account.person)) == 1 && list->holder(reading) != nullptr) return {};
    }
  }
  return account.person;
}

/// Records in `owner` what `list` shows about the account's group. Returns false if its title is no group's there.
bool settle_group(const Account& account, const PeopleList& list, Owner& owner) {
  const std::string& title = account.lms == Lms::canvas ? owner.person.name : account.title;
  const Person* holder = list.holder(owner.person);
  if (account.lms == Lms::canvas && holder != nullptr) {
    // Canvas's id is that of whoever uploaded the file, so only one of that person's own groups can be meant.
    for (const auto& [key, name] : list.groups_of(*holder)) {
      if (plain_letters(title) != plain_letters(name) || is_named_for(owner.person, holder)) continue;
      owner.groups.push_back({&list, key});
      return true;
    }
    return false;
  }
  if (account.lms == Lms::blackboard && holder != nullptr) return false;
  const std::optional<std::string> key = list.group_titled(title, account.lms);
  if (!key) return false;
  if (account.lms == Lms::folders && holder != nullptr) {
    // A folder "2" could be the student 2's or the group 2's.
    if (!list.groups_of(*holder).contains(*key)) owner.person = {};
  } else if (!is_named_for(owner.person, holder)) {
    owner.groups.push_back({&list, *key});
  }
  return true;
}

}  // namespace

PeopleList::PeopleList(std::vector<Person> listed) : people(std::move(listed)), directory(people) {
  for (std::size_t i = 0; i < people.size(); ++i) add_group(i, people[i].group);
}

PeopleList::PeopleList(const std::vector<RosterEntry>& roster) : PeopleList(people_of(roster)) {
  for (std::size_t i = 0; i < roster.size(); ++i) {
    for (const auto& [lab, name] : roster[i].groups) add_group(i, name);
  }
}

void PeopleList::add_group(std::size_t person, const std::string& name) {
  if (name.empty()) return;
  const std::string key = group_key(name);
  if (key.empty() || !groups_[person].emplace(key, name).second) return;
  spellings_[folder_spelling(name)].insert(key);
  canvas_spellings_[plain_letters(name)].insert(key);
}

std::optional<std::string> PeopleList::group_titled(const std::string& title, Lms lms) const {
  const auto& spellings = lms == Lms::canvas ? canvas_spellings_ : spellings_;
  const auto found = spellings.find(lms == Lms::canvas ? plain_letters(title) : folder_spelling(title));
  if (title.empty() || found == spellings.end() || found->second.size() != 1) return std::nullopt;
  return *found->second.begin();
}

const Person* PeopleList::holder(const Person& person) const {
  const PersonId* lms_id = person.id(IdKind::canvas) != nullptr ? person.id(IdKind::canvas) : person.id(IdKind::moodle);
  std::vector<std::size_t> found;
  if (lms_id != nullptr || !person.ids.empty())
    found = directory.with_id((lms_id != nullptr ? *lms_id : person.ids[0]).text);
  std::erase_if(found, [&](std::size_t entry) { return differ_in(IdKind::canvas, person, people[entry]); });
  if (found.empty() && lms_id == nullptr) found = directory.with_name(person);
  return found.size() == 1 ? &people[found[0]] : nullptr;
}

void add_participant_numbers(const Manifest& manifest, const std::vector<Person>& settled, std::vector<Person>& list) {
  std::map<std::string, std::vector<Person>> by_lab;
  for (const auto& [key, account] : manifest.accounts) {
    if (account.lms != Lms::moodle || account.person.id(IdKind::moodle) == nullptr) continue;
    for (const auto& [lab, attempts] : account.attempts) by_lab[lab].push_back(account.person);
  }
  if (by_lab.size() < 2) return;
  const PersonIndex listed(list), known(settled);
  const auto has = [](const PersonIndex& directory, const Person& person) {
    return !directory.with_id(person.id(IdKind::moodle)->text).empty();
  };
  const auto is_listed = [&](const Person& person) { return has(listed, person); };
  if (std::erase_if(by_lab, [&](const auto& lab) { return std::ranges::any_of(lab.second, is_listed); }) == 0) return;
  for (const auto& [lab, people] : by_lab) {
    const PersonIndex in_lab(people);
    for (const Person& person : people) {
      const std::vector<std::size_t> found = listed.with_name(person);
      if (found.size() == 1 && in_lab.with_name(list[found[0]]).size() == 1 && !has(known, person))
        list[found[0]].add_id(IdKind::moodle, person.id(IdKind::moodle)->text);
    }
  }
}

bool looks_like_group(const std::string& title) {
  const std::vector<std::string> words = plain_words(title.substr(0, title.find_first_of("0123456789")));
  return std::ranges::any_of(words, [&](const std::string& word) {
    return ends_in_group_word(word) && (words.size() > 1 || word.size() < title.size());
  });
}

std::map<std::string, Owner> find_owners(const Manifest& manifest, const std::vector<const PeopleList*>& lists) {
  std::map<const PeopleList*, std::map<std::string, MoodleNames>> names;
  for (const PeopleList* list : lists) names[list] = moodle_names(manifest, *list);
  std::map<std::string, Owner> owners;
  for (const auto& entry : manifest.accounts) {
    const Account& account = entry.second;
    Owner& owner = owners[entry.first] = {chosen_reading(account, lists)};
    bool is_settled = false;
    for (const PeopleList* list : lists) {
      if (!is_settled || !owner.groups.empty()) is_settled = settle_group(account, *list, owner) || is_settled;
    }
    if (is_settled) continue;
    const auto confirms = [&](const PeopleList* list) {
      return is_named_for(account.person, list->holder(account.person));
    };
    const auto doubts = [&](const PeopleList* list) { return may_be_group_number(account, *list, names[list]); };
    if (account.lms == Lms::moodle && std::ranges::none_of(lists, confirms) && std::ranges::any_of(lists, doubts))
      owner.person.ids.clear();
  }
  return owners;
}

}  // namespace gridmark
