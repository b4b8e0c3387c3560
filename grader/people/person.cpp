#include "people/person.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "people/names.h"
#include "support/text.h"

namespace gridmark {
namespace {

using Keys = std::set<std::string>;
using KeysOf = Keys (*)(const Person&);

/// D2L puts # before an id, and spreadsheets drop a number's leading zeros or add ".0".
Keys id_keys(const Person& person) {
  Keys keys;
  for (const std::string& id : person.ids) {
    std::string key = lower_case(composed(trimmed(id)));
    if (key.starts_with('#')) key.erase(0, 1);
    if (key.ends_with(".0")) key.resize(key.size() - 2);
    if (key.find_first_not_of("0123456789") == std::string::npos) key.erase(0, key.find_first_not_of('0'));
    if (!key.empty()) keys.insert(key);
  }
  return keys;
}

/// "Ada Roe", "Roe, Ada" and Canvas's "roeada" share one.
Keys name_keys(const Person& person) {
  Keys keys;
  std::vector<std::string> words = plain_words(person.name);
  for (std::size_t turn = 0; turn < words.size(); ++turn) {
    keys.insert(std::accumulate(words.begin(), words.end(), std::string()));
    std::rotate(words.begin(), words.begin() + 1, words.end());
  }
  return keys;
}

/// For each of `people`, the `others` who share a key with them.
std::vector<std::set<std::size_t>> sharing(const std::vector<Person>& people, const std::vector<Person>& others,
                                           KeysOf keys_of) {
  std::map<std::string, std::vector<std::size_t>> index;
  for (std::size_t i = 0; i < others.size(); ++i) {
    for (const std::string& key : keys_of(others[i])) index[key].push_back(i);
  }
  std::vector<std::set<std::size_t>> found(people.size());
  for (std::size_t i = 0; i < people.size(); ++i) {
    for (const std::string& key : keys_of(people[i])) found[i].insert(index[key].begin(), index[key].end());
  }
  return found;
}

}  // namespace

std::vector<std::optional<std::size_t>> match_people(const std::vector<Person>& people,
                                                     const std::vector<Person>& others) {
  std::vector<std::optional<std::size_t>> matches(people.size());
  std::set<std::size_t> taken;
  for (const KeysOf keys_of : {id_keys, name_keys}) {
    const auto forth = sharing(people, others, keys_of), back = sharing(others, people, keys_of);
    for (std::size_t i = 0; i < people.size(); ++i) {
      if (matches[i] || forth[i].size() != 1) continue;
      const std::size_t other = *forth[i].begin();
      if (back[other].size() == 1 && taken.insert(other).second) matches[i] = other;
    }
  }
  return matches;
}

std::vector<std::size_t> find_people(const std::string& id_or_name, const std::vector<Person>& people) {
  const std::vector<Person> wanted{{id_or_name, {id_or_name}}};
  std::set<std::size_t> found = sharing(wanted, people, id_keys)[0];
  if (found.empty()) found = sharing(wanted, people, name_keys)[0];
  return {found.begin(), found.end()};
}

}  // namespace gridmark
