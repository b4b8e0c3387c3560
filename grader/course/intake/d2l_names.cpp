#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "course/intake/lms_names.h"
#include "course/roster/groups.h"
#include "course/roster/names.h"
#include "support/datetime.h"
#include "support/regex.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr std::string_view kD2lSeparator = " - ";

std::vector<std::string> d2l_parts(std::string_view name) {
  std::vector<std::string> parts;
  for (std::size_t end = name.find(kD2lSeparator); end != std::string_view::npos; end = name.find(kD2lSeparator)) {
    parts.emplace_back(name.substr(0, end));
    name.remove_prefix(end + kD2lSeparator.size());
  }
  parts.emplace_back(name);
  return parts;
}

std::string d2l_joined(std::span<const std::string> parts) {
  return fmt::format("{}", fmt::join(parts, kD2lSeparator));
}

/// Some sites add a username or a student number to the name. The number in "Group 3" is not such an id.
Person d2l_person(const std::string& text) {
  Person person;
  for (std::string word : split(text, ' ')) {
    const bool is_id = word.find_first_of("0123456789(") != std::string::npos && !ends_in_group_word(person.name);
    std::erase_if(word, [](char letter) { return letter == '(' || letter == ')'; });
    if (is_id) {
      person.add_id(IdKind::other, word);
    } else if (word != "-") {
      person.name += " " + word;
    }
  }
  person.name = trimmed(person.name);
  return person;
}

}  // namespace

std::optional<Placement> place_d2l(const std::string& name, bool is_folder) {
  static const Regex kNumbers(R"((\d+)-\d+)"), kDated(R"((?:.*\D)?\d{4}(?:\D.*)?[ ,]\d\d?[:_.h]?\d\d\D*)");
  const std::vector<std::string> parts = d2l_parts(name);
  const auto numbers = kNumbers.match(parts[0]);
  // A folder's name ends with the date. In a file's, the student's own name for the file follows it.
  std::size_t date = is_folder ? std::max<std::size_t>(2, parts.size() - 1) : 2;
  while (date < parts.size() && !kDated.match(parts[date])) ++date;
  if (!numbers || date >= parts.size()) return std::nullopt;

  Person person = d2l_person(composed(d2l_joined(std::span(parts).subspan(1, date - 1))));
  person.add_id(IdKind::d2l, "D2L " + (*numbers)[1]);
  LmsRecord record{Lms::d2l, composed(parts[date]), parse_written_time(composed(parts[date]))};
  if (!record.time) record.unread_time = record.label;
  return Placement{{{folder_name(person.name + "_" + (*numbers)[1]), person, composed(parts[1])}},
                   record,
                   d2l_joined(std::span(parts).subspan(date + 1))};
}

}  // namespace gridmark
