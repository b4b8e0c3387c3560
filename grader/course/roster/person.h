#pragma once

#include <string>
#include <vector>

#include "support/enum_names.h"

namespace gridmark {

enum class IdKind : std::uint8_t {
  canvas,  ///< Canvas's user id
  moodle,  ///< "Participant 7", which holds for one assignment
  d2l,     ///< D2L's internal number, which is on no sheet
  email,
  login,
  number,  ///< the institution's student number
  other,   ///< a folder's name, or a column that is only called `id`
};

constexpr auto enum_names(IdKind /*tag*/) {
  return std::to_array<std::string_view>({"canvas", "moodle", "d2l", "email", "login", "number", "other"});
}

/// 0 for the kind of id that a student has the least say in, and higher for kinds that are easier to change.
int trust_rank(IdKind kind);

struct PersonId {
  IdKind kind = IdKind::other;
  std::string text;

  bool operator==(const PersonId&) const = default;
};

/// Someone as one source knows them: a download, a roster or an LMS's sheet.
struct Person {
  std::string name;
  std::vector<PersonId> ids;
  std::string group;
  std::vector<std::string> other_names;  ///< earlier names, and other sources' spellings

  /// Ignores a placeholder such as "N/A". Text with an @ is an e-mail address, whatever `kind` says.
  void add_id(IdKind kind, const std::string& text);
  /// Null if they have none of that kind.
  const PersonId* id(IdKind kind) const;
  /// Adds the ids and names that another source has for this person. A name or a group that is set is kept.
  void absorb(const Person& other);
};

/// Equal for two spellings of one id. D2L puts # before an id, and spreadsheets drop leading zeros or add ".0".
std::string id_key(const std::string& id);

/// Keys to look a person up by name. "Ada Roe", "Roe, Ada" and Canvas's "roeada" have at least one key in common.
std::vector<std::string> name_keys(const Person& person);

/// False only if both people have names, and no name of one has the same letters as a name of the other.
bool names_agree(const Person& a, const Person& b);

}  // namespace gridmark
