#include "course/roster/groups.h"

#include <algorithm>
#include <array>
#include <map>

#include "course/roster/names.h"
#include "support/text.h"

namespace gridmark {
namespace {

bool is_among(const std::string& word, std::string_view words) {
  return contains(" " + std::string(words) + " ", " " + word + " ");
}

/// Whether a group's name means "no group": a word such as "none", or a phrase such as "Pas de groupe".
bool is_placeholder(const std::string& name) {
  constexpr std::string_view kAlone =
      "0 na ka nan nil null false tba tbc tbd unknown unassigned notapplicable ungrouped solo alone self single "
      "individual nogroup noteam standardgruppe standaardgroep memberofmorethanonegroup notamemberofanygroup "
      "notinagroup defaultgroup keinegruppe";
  constexpr std::string_view kDenials =
      "no not none default keine kein ohne aucun aucune pas sans defaut ninguno ningun sin defecto predeterminado sem "
      "nenhum padrao nessun nessuno senza geen";
  constexpr std::string_view kFillers =
      "group groups team partner gruppe groupe equipe grupo equipo gruppo groep assigned yet in any de di par por";
  const std::string letters = plain_letters(name);
  if (letters.empty() || is_among(letters, kAlone)) return true;
  const std::vector<std::string> words = plain_words(name);
  const auto denies = [&](const std::string& word) { return is_among(word, kDenials); };
  return std::ranges::any_of(words, denies) &&
         std::ranges::all_of(words, [&](const std::string& word) { return denies(word) || is_among(word, kFillers); });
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

bool may_number_teams_from_zero(const std::vector<Person>& people) {
  std::map<std::string, std::size_t> sizes;
  for (const Person& person : people) ++sizes[person.group];
  const std::size_t zeros = sizes["0"];
  return zeros > 1 && sizes.contains("1") && std::ranges::any_of(sizes, [&](const auto& group) {
           return !group_key(group.first).empty() && group.second + 1 >= zeros;
         });
}

bool ends_in_group_word(const std::string& text) {
  constexpr auto kWords = std::to_array<std::string_view>(
      {"group", "team", "pair", "gruppe", "groupe", "grupo", "gruppo", "groep", "equipe", "equipo"});
  const std::string letters = plain_letters(text);
  return std::ranges::any_of(kWords, [&](std::string_view word) { return letters.ends_with(word); });
}

}  // namespace gridmark
