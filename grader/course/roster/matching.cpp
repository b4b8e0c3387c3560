#include "course/roster/matching.h"

#include <algorithm>
#include <map>

#include "course/roster/names.h"

namespace gridmark {
namespace {

/// An id or a name that more people than this share identifies no one.
constexpr std::size_t kCrowd = 16;

using Matches = std::vector<std::optional<std::size_t>>;

void add_to_index(std::vector<std::size_t>& holders, std::size_t person) {
  if (holders.size() <= kCrowd && (holders.empty() || holders.back() != person)) holders.push_back(person);
}

bool lms_ids_differ(const Person& a, const Person& b) {
  return differ_in(IdKind::canvas, a, b) || differ_in(IdKind::moodle, a, b) || differ_in(IdKind::d2l, a, b);
}

/// Whether their ids show two different people. Moodle's numbers cannot, because they change with each assignment.
bool are_two_people(const Person& a, const Person& b) {
  return std::ranges::any_of(std::array{IdKind::canvas, IdKind::d2l, IdKind::email, IdKind::login, IdKind::number},
                             [&](IdKind kind) { return differ_in(kind, a, b); });
}

/// Whether these two ids would be equal for one person. An id of unknown kind is compared with ids of the same shape:
/// digits with digits, and text with text.
bool are_comparable(const PersonId& a, const PersonId& b) {
  if (a.kind != IdKind::other && b.kind != IdKind::other) return a.kind == b.kind;
  const auto has_own_form = [](IdKind kind) {
    return kind == IdKind::moodle || kind == IdKind::d2l || kind == IdKind::email;
  };
  return !has_own_form(a.kind) && !has_own_form(b.kind) && is_digits(id_key(a.text)) == is_digits(id_key(b.text));
}

/// Whether the id is only a folder's name, which serves as both id and name, and so cannot contradict another id.
bool is_also_name(const PersonId& id, const Person& person) {
  return id.kind == IdKind::other && (id.text == person.name || std::ranges::count(person.other_names, id.text) > 0);
}

/// A possible match of a person with an entry of the list, through an id that they share.
struct Claim {
  int doubt = 0;  ///< lower for a more reliable match
  std::size_t person = 0, entry = 0;
  std::string key;
};

/// A match is more reliable if the ids are of the same kind, then if that kind is trusted, then if spelt the same.
int doubt_of(const PersonId& ours, const PersonId& theirs) {
  return (ours.kind == theirs.kind ? 0 : 100) + 2 * std::min(trust_rank(ours.kind), trust_rank(theirs.kind)) +
         (ours.text == theirs.text ? 0 : 1);
}

/// Whether the person seems to use someone else's id. Students can type one in Gradescope, or in their name in D2L.
bool borrows_id(const Person& person, const PersonId& id, std::size_t entry, const PersonIndex& list) {
  if (id.kind != IdKind::number && (id.kind != IdKind::other || is_also_name(id, person))) return false;
  return !names_agree(person, list[entry]) && !list.with_name(person).empty() &&
         (person.id(IdKind::d2l) != nullptr || differ_in(IdKind::email, person, list[entry]));
}

std::optional<Claim> best_claim(const Person& person, std::size_t index, const PersonIndex& list) {
  std::vector<Claim> claims;
  for (const PersonId& id : person.ids) {
    const std::string key = id_key(id.text);
    for (const std::size_t entry : list.with_id(id.text)) {
      if (differ_in(IdKind::canvas, person, list[entry]) || borrows_id(person, id, entry, list)) continue;
      for (const PersonId& theirs : list[entry].ids) {
        if (id_key(theirs.text) == key) claims.push_back({doubt_of(id, theirs), index, entry, key});
      }
    }
  }
  if (claims.empty()) return std::nullopt;
  const Claim best = *std::ranges::min_element(claims, {}, &Claim::doubt);
  const auto rivals_it = [&](const Claim& other) { return other.doubt == best.doubt && other.entry != best.entry; };
  return std::ranges::any_of(claims, rivals_it) ? std::nullopt : std::optional(best);
}

void grant(const std::vector<Claim>& claims, const std::vector<Person>& people, Matches& matches) {
  if (claims.size() > kCrowd) return;
  for (const Claim& claim : claims) {
    const bool contested = std::ranges::any_of(claims, [&](const Claim& other) {
      return other.person != claim.person && other.doubt <= claim.doubt &&
             (other.key == claim.key || are_two_people(people[other.person], people[claim.person]));
    });
    if (!contested) matches[claim.person] = claim.entry;
  }
}

}  // namespace

PersonIndex::PersonIndex(const std::vector<Person>& people) : people_(people) {
  for (std::size_t i = 0; i < people.size(); ++i) {
    for (const PersonId& id : people[i].ids) add_to_index(by_id_[id_key(id.text)], i);
    for (const std::string& key : name_keys(people[i])) add_to_index(by_name_[key], i);
  }
}

std::vector<std::size_t> PersonIndex::with_id(const std::string& id) const {
  const auto found = by_id_.find(id_key(id));
  return found == by_id_.end() ? std::vector<std::size_t>() : found->second;
}

std::vector<std::size_t> PersonIndex::with_name(const Person& person) const {
  std::vector<std::size_t> all;
  for (const std::string& key : name_keys(person)) {
    if (const auto found = by_name_.find(key); found != by_name_.end())
      all.insert(all.end(), found->second.begin(), found->second.end());
  }
  std::ranges::sort(all);
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return all;
}

std::vector<std::size_t> PersonIndex::find(const std::string& id_or_name) const {
  std::vector<std::size_t> found = with_id(id_or_name);
  // One person's Canvas id may be another's student number. Canvas's sheet calls its own "ID", so that is preferred.
  const auto is_canvas_id = [&](std::size_t person) {
    const PersonId* id = people_[person].id(IdKind::canvas);
    return id != nullptr && id_key(id->text) == id_key(id_or_name);
  };
  if (std::ranges::count_if(found, is_canvas_id) == 1) return {*std::ranges::find_if(found, is_canvas_id)};
  return found.empty() ? with_name({id_or_name}) : found;
}

bool differ_in(IdKind kind, const Person& a, const Person& b) {
  if (a.id(kind) == nullptr || b.id(kind) == nullptr) return false;
  return std::ranges::none_of(a.ids, [&](const PersonId& ours) {
    return ours.kind == kind && std::ranges::any_of(b.ids, [&](const PersonId& theirs) {
             return theirs.kind == kind && id_key(theirs.text) == id_key(ours.text);
           });
  });
}

bool share_an_id(const Person& a, const Person& b) {
  return std::ranges::any_of(a.ids, [&](const PersonId& ours) {
    return std::ranges::any_of(b.ids, [&](const PersonId& theirs) { return id_key(ours.text) == id_key(theirs.text); });
  });
}

bool ids_contradict(const Person& a, const Person& b) {
  bool contradict = false;
  for (const PersonId& ours : a.ids) {
    for (const PersonId& theirs : b.ids) {
      if (is_also_name(ours, a) || is_also_name(theirs, b) || !are_comparable(ours, theirs)) continue;
      if (id_key(ours.text) == id_key(theirs.text)) return false;
      contradict = true;
    }
  }
  return contradict;
}

Matches match_people(const std::vector<Person>& people, const std::vector<Person>& list) {
  const PersonIndex listed(list), known(people);
  std::map<std::size_t, std::vector<Claim>> claims;
  for (std::size_t i = 0; i < people.size(); ++i) {
    if (const std::optional<Claim> claim = best_claim(people[i], i, listed)) claims[claim->entry].push_back(*claim);
  }
  Matches matches(people.size());
  std::vector<bool> taken(list.size());
  for (const auto& [entry, rivals] : claims) {
    grant(rivals, people, matches);
    taken[entry] = std::ranges::any_of(rivals, [&](const Claim& claim) { return matches[claim.person].has_value(); });
  }

  std::vector<std::pair<std::size_t, std::size_t>> namesakes;
  for (std::size_t i = 0; i < people.size(); ++i) {
    const std::vector<std::size_t> found = matches[i] ? std::vector<std::size_t>() : listed.with_name(people[i]);
    if (found.size() != 1 || taken[found[0]] || lms_ids_differ(people[i], list[found[0]])) continue;
    if (known.with_name(list[found[0]]).size() == 1) namesakes.emplace_back(i, found[0]);
  }
  // If two lists share most names but no id, they use different kinds of id, and differing ids prove nothing.
  const bool numbered_alike =
      !claims.empty() || namesakes.size() < 2 || 2 * namesakes.size() <= std::min(people.size(), list.size());
  for (const auto& [person, entry] : namesakes) {
    if (!numbered_alike || !ids_contradict(people[person], list[entry])) matches[person] = entry;
  }
  return matches;
}

}  // namespace gridmark
