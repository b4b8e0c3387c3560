#include "people/groups.h"

#include <algorithm>
#include <array>

#include "people/names.h"
#include "support/text.h"

namespace gridmark {
namespace {

bool is_placeholder(const std::string& name) {
  constexpr auto kWords = std::to_array<std::string_view>({"0",
                                                           "na",
                                                           "nan",
                                                           "nil",
                                                           "no",
                                                           "none",
                                                           "null",
                                                           "false",
                                                           "tba",
                                                           "tbc",
                                                           "tbd",
                                                           "unknown",
                                                           "unassigned",
                                                           "notassigned",
                                                           "notapplicable",
                                                           "ungrouped",
                                                           "nogroup",
                                                           "nogroups",
                                                           "noteam",
                                                           "nopartner",
                                                           "notinagroup",
                                                           "notinanygroup",
                                                           "solo",
                                                           "alone",
                                                           "self",
                                                           "single",
                                                           "individual",
                                                           "default",
                                                           "defaultgroup",
                                                           "defaultteam",
                                                           "keine",
                                                           "keinegruppe",
                                                           "ohnegruppe",
                                                           "standardgruppe",
                                                           "aucun",
                                                           "sansgroupe",
                                                           "groupepardefaut",
                                                           "ninguno",
                                                           "singrupo",
                                                           "grupopredeterminado",
                                                           "grupopordefecto",
                                                           "gruppodidefault",
                                                           "standaardgroep",
                                                           "notamemberofanygroup",
                                                           "memberofmorethanonegroup"});
  const std::string letters = plain_letters(name);
  return letters.empty() || std::ranges::count(kWords, letters) > 0;
}

}  // namespace

std::string group_key(const std::string& name) {
  if (is_placeholder(name)) return "";
  // Spaces and dashes count only between numbers and at the end: "Team 1-12" is not "Team 11-2", nor "A-" the group
  // "A".
  const std::string text = case_folded(trimmed(name));
  std::string key;
  bool after_gap = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool is_gap = contains(" \t_-", {&text[i], 1}) && i + 1 < text.size();
    if (!is_gap && after_gap && !key.empty() && is_digits({&key.back(), 1}) && is_digits({&text[i], 1})) key += '-';
    if (!is_gap) key += text[i];
    after_gap = is_gap;
  }
  return key;
}

bool ends_in_group_word(const std::string& text) {
  constexpr auto kWords = std::to_array<std::string_view>(
      {"group", "team", "pair", "gruppe", "groupe", "grupo", "gruppo", "groep", "equipe", "equipo"});
  const std::string letters = plain_letters(text);
  return std::ranges::any_of(kWords, [&](std::string_view word) { return letters.ends_with(word); });
}

}  // namespace gridmark
