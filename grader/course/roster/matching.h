// Finds the same person on two lists. A shared id decides. A shared name is enough only if no id contradicts it.
#pragma once

#include <optional>
#include <unordered_map>

#include "course/roster/person.h"

namespace gridmark {

/// A hash index of a list of people, by id and by name. The list must outlive it.
class PersonIndex {
 public:
  explicit PersonIndex(const std::vector<Person>& people);

  const Person& operator[](std::size_t index) const { return people_[index]; }

  /// The indices of the people with this id, of any kind. If very many have it, only the first few are returned.
  std::vector<std::size_t> with_id(const std::string& id) const;
  /// The same, for the people who share a name with `person`.
  std::vector<std::size_t> with_name(const Person& person) const;
  /// The people whom an id or a name that the staff typed could mean.
  std::vector<std::size_t> find(const std::string& id_or_name) const;

 private:
  using Index = std::unordered_map<std::string, std::vector<std::size_t>>;

  const std::vector<Person>& people_;
  Index by_id_, by_name_;
};

/// For each of `people`, their index in `list`, or nothing if that is in doubt. Two of them get the same index only if
/// they match it by different ids, and nothing shows that they are two people.
std::vector<std::optional<std::size_t>> match_people(const std::vector<Person>& people,
                                                     const std::vector<Person>& list);

bool share_an_id(const Person& a, const Person& b);

/// Whether the two have ids of comparable kinds, and none of those are equal.
bool ids_contradict(const Person& a, const Person& b);

/// Whether both have an id of this kind, and they share none of that kind.
bool differ_in(IdKind kind, const Person& a, const Person& b);

}  // namespace gridmark
