// Who is who between two lists of people. An id decides. A name matches only where no id contradicts it.
#pragma once

#include <optional>
#include <unordered_map>

#include "course/roster/person.h"

namespace gridmark {

/// Looks people up in a list, in a time that does not grow with it. The list must outlive it.
class PersonIndex {
 public:
  explicit PersonIndex(const std::vector<Person>& people);

  const Person& operator[](std::size_t index) const { return people_[index]; }

  /// Those with an id that is spelt like this one, of any kind. Of a crowd, only the first few.
  std::vector<std::size_t> with_id(const std::string& id) const;
  /// Those who share a name with this person. Of a crowd, only the first few.
  std::vector<std::size_t> with_name(const Person& person) const;
  /// Those whom an id or a name, as someone typed it, could mean.
  std::vector<std::size_t> find(const std::string& id_or_name) const;

 private:
  using Index = std::unordered_map<std::string, std::vector<std::size_t>>;

  const std::vector<Person>& people_;
  Index by_id_, by_name_;
};

/// For each of `people`, who they are on the list. A doubt gives nothing. Two get the same entry only if each has
/// another of its ids, and nothing shows that they are two people.
std::vector<std::optional<std::size_t>> match_people(const std::vector<Person>& people,
                                                     const std::vector<Person>& list);

bool share_an_id(const Person& a, const Person& b);

/// Whether they have ids that can be compared, and share none of those.
bool ids_contradict(const Person& a, const Person& b);

/// Whether both have an id of one kind, and the two differ.
bool differ_in(IdKind kind, const Person& a, const Person& b);

}  // namespace gridmark
