#include "course/roster/person.h"

#include <algorithm>
#include <numeric>

#include "course/roster/names.h"
#include "support/text.h"

namespace gridmark {
namespace {

/// A name of more words than this is matched only in the order given.
constexpr std::size_t kMostTurns = 8;

std::vector<std::string> names_of(const Person& person) {
  std::vector<std::string> names = person.other_names;
  if (!person.name.empty()) names.push_back(person.name);
  return names;
}

std::string sorted_letters(const std::string& name) {
  std::string letters = plain_letters(name);
  std::ranges::sort(letters);
  return letters;
}

}  // namespace

int trust_rank(IdKind kind) {
  using enum IdKind;
  constexpr std::array kMostTrustedFirst{canvas, moodle, d2l, email, login, number, other};
  return static_cast<int>(std::ranges::find(kMostTrustedFirst, kind) - kMostTrustedFirst.begin());
}

void Person::add_id(IdKind kind, const std::string& text) {
  constexpr auto kPlaceholders =
      std::to_array<std::string_view>({"", "-", "--", "?", "n/a", "#n/a", "none", "null", "unknown"});
  const PersonId id{contains(text, "@") ? IdKind::email : kind, trimmed(text)};
  if (std::ranges::count(kPlaceholders, lower_case(id.text)) == 0 && std::ranges::count(ids, id) == 0)
    ids.push_back(id);
}

const PersonId* Person::id(IdKind kind) const {
  const auto found = std::ranges::find(ids, kind, &PersonId::kind);
  return found == ids.end() ? nullptr : &*found;
}

void Person::absorb(const Person& other) {
  if (name.empty()) name = other.name;
  if (group.empty()) group = other.group;
  for (const PersonId& id : other.ids) add_id(id.kind, id.text);
  for (const std::string& known : names_of(other)) {
    if (known != name && std::ranges::count(other_names, known) == 0) other_names.push_back(known);
  }
}

std::string id_key(const std::string& id) {
  std::string key = lower_case(composed(trimmed(id)));
  if (key.starts_with('#')) key.erase(0, 1);
  if (key.ends_with(".0")) key.resize(key.size() - 2);
  if (is_digits(key)) key.erase(0, std::min(key.find_first_not_of('0'), key.size() - 1));
  return key;
}

std::vector<std::string> name_keys(const Person& person) {
  std::vector<std::string> keys;
  for (const std::string& name : names_of(person)) {
    // Numbers keep their order and stay apart, or "Team 1-12" would be "Team 11-2".
    std::vector<std::string> words;
    for (const std::string& word : plain_words(name)) {
      if (!words.empty() && is_digits({&words.back().back(), 1}) && is_digits(word.substr(0, 1))) {
        words.back() += "-" + word;
      } else {
        words.push_back(word);
      }
    }
    for (std::size_t turn = 0; turn < std::min(words.size(), kMostTurns); ++turn) {
      keys.push_back(std::accumulate(words.begin(), words.end(), std::string()));
      std::rotate(words.begin(), words.begin() + 1, words.end());
    }
  }
  std::ranges::sort(keys);
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  return keys;
}

bool names_agree(const Person& a, const Person& b) {
  const std::vector<std::string> ours = names_of(a), theirs = names_of(b);
  return ours.empty() || theirs.empty() || std::ranges::any_of(ours, [&](const std::string& name) {
           return std::ranges::count(theirs, sorted_letters(name), sorted_letters) > 0;
         });
}

}  // namespace gridmark
