#include <algorithm>
#include <set>

#include "course/intake/lms_names.h"
#include "course/roster/names.h"
#include "support/regex.h"
#include "support/text.h"

namespace gridmark {
namespace {

struct AttemptName {
  std::string head;  ///< `<title>_<username>`
  std::optional<Moment> time;
  std::string file;  ///< empty for the receipt
};

/// Splits at the first "_attempt_", because any later one is part of the student's own name for the file.
std::optional<AttemptName> split_name(const std::string& name) {
  static const Regex kName(R"((.*?_.+?)_attempt_(\d{4}-\d\d-\d\d)-(\d\d)-(\d\d)-(\d\d)(?:_([^]+)|\.txt))");
  const auto parts = contains(name, "_attempt_") ? kName.match(name) : std::nullopt;
  if (!parts) return std::nullopt;
  const std::vector<std::string>& p = *parts;
  return AttemptName{p[1], parse_moment(p[2] + " " + p[3] + ":" + p[4] + ":" + p[5]), p[6]};
}

/// Reads a receipt's first line, "Name: Sample A (sa1)". Later lines may be the student's own text.
std::optional<Person> person_in(const std::string& receipt, const std::string& head) {
  static const Regex kFirstLine(R"([^:]*: *(.*?) *\(([^()]+)\)\s*)");
  const auto parts = kFirstLine.match(without_byte_order_mark(receipt.substr(0, receipt.find('\n'))));
  if (!parts || !head.ends_with("_" + (*parts)[2])) return std::nullopt;
  return Person{composed((*parts)[1]), {{IdKind::login, (*parts)[2]}}};
}

/// Maps names in the download to the student's own names, from the indented pairs of lines that end a receipt.
std::map<std::string, std::string> files_in(const std::string& receipt) {
  const std::vector<std::string> lines = split(receipt, '\n');
  std::vector<std::string> values;
  for (auto line = lines.rbegin(); line != lines.rend(); ++line) {
    if (trimmed(*line).empty()) continue;
    if (line->find_first_of("\t ") != 0 || !contains(*line, ":")) break;
    values.push_back(trimmed(line->substr(line->find(':') + 1)));
  }
  std::map<std::string, std::string> files;
  for (std::size_t i = 0; i + 1 < values.size(); i += 2) files[values[i]] = fs::path(values[i + 1]).filename();
  return files;
}

/// Guesses the title's length from one head: its first word and any numbers after it, as in "Lab_3_". The guess is
/// short on purpose: too short a title leaves a student unmatched, but too long a one could merge two students.
std::size_t likely_title_bytes(const std::string& head) {
  std::size_t end = head.find('_') + 1;
  for (std::size_t next = head.find('_', end); next != std::string::npos; next = head.find('_', end)) {
    if (!is_digits(head.substr(end, next - end))) break;
    end = next + 1;
  }
  return end;
}

/// The length of the title that all heads share, with its underscore. 0 if they share none.
std::size_t shared_title_bytes(const std::set<std::string>& heads, const PersonIndex& roster) {
  const std::string &first = *heads.begin(), &last = *heads.rbegin();
  const std::string shared(first.begin(), std::ranges::mismatch(first, last).in1);
  const auto listed = [&](std::size_t bytes) {
    return std::ranges::count_if(heads,
                                 [&](const std::string& head) { return !roster.with_id(head.substr(bytes)).empty(); });
  };
  std::size_t best = heads.size() == 1 ? likely_title_bytes(first) : shared.rfind('_') + 1;
  for (std::size_t end = shared.find('_'); end != std::string::npos; end = shared.find('_', end + 1)) {
    const auto known = listed(end + 1), known_at_best = listed(best);
    if (known > known_at_best || (known > 0 && known == known_at_best && end + 1 < best)) best = end + 1;
  }
  return best;
}

/// The person for each head: from its receipt, or else the username after a title that is known from other heads.
std::map<std::string, Person> people_of(const std::set<std::string>& heads,
                                        const std::map<std::string, std::string>& receipts, const PersonIndex& roster) {
  std::map<std::string, Person> people;
  std::set<std::string> titles;
  for (const auto& [name, text] : receipts) {
    const std::optional<AttemptName> parts = split_name(name);
    const std::optional<Person> person = parts ? person_in(text, parts->head) : std::nullopt;
    if (!person) continue;
    people[parts->head] = *person;
    titles.insert(parts->head.substr(0, parts->head.size() - person->ids[0].text.size()));
  }
  const std::size_t shared = shared_title_bytes(heads, roster);
  for (const std::string& head : heads) {
    std::size_t bytes = shared > 0 ? shared : likely_title_bytes(head);
    for (std::size_t end = head.find('_'); end != std::string::npos; end = head.find('_', end + 1)) {
      if (titles.contains(head.substr(0, end + 1))) bytes = end + 1;
    }
    people.try_emplace(head, Person{"", {{IdKind::login, head.substr(bytes)}}});
  }
  return people;
}

/// Without a receipt, what seems to end the title may start every username. Lists the usernames, longest first.
std::vector<Person> username_readings(const std::string& head, const Person& chosen) {
  std::vector<Person> readings;
  const std::size_t title_bytes = head.size() - chosen.ids[0].text.size();
  for (std::size_t end = head.find('_'); chosen.name.empty() && end < title_bytes; end = head.find('_', end + 1))
    readings.push_back({"", {{IdKind::login, head.substr(end + 1)}}});
  return readings;
}

}  // namespace

bool is_blackboard_receipt(const std::string& name) {
  const std::optional<AttemptName> parts = name.ends_with(".txt") ? split_name(name) : std::nullopt;
  return parts && parts->file.empty();
}

Placements place_blackboard(const FolderListing& listing, const std::map<std::string, std::string>& receipts,
                            const std::vector<Person>& roster) {
  std::map<std::string, AttemptName> names;
  std::set<std::string> heads;
  for (const auto& [name, is_folder] : listing) {
    const std::optional<AttemptName> parts = is_folder ? std::nullopt : split_name(name);
    if (parts) heads.insert(names.emplace(name, *parts).first->second.head);
  }
  if (heads.empty()) return {};

  const std::map<std::string, Person> people = people_of(heads, receipts, PersonIndex(roster));
  Placements placements;
  for (const auto& [name, parts] : names) {
    const Person& person = people.at(parts.head);
    placements[name] = {
        {{folder_name(person.ids[0].text), person, person.ids[0].text, username_readings(parts.head, person)}},
        {Lms::blackboard, parts.time ? to_text(*parts.time) : "", parts.time},
        parts.file.empty() ? "receipt.txt" : parts.file};
  }
  // Blackboard renames a file whose name is too long, and lists it in the receipt. If two receipts do, it is a stray.
  std::map<std::string, std::vector<Placement>> claims;
  for (const auto& [receipt, text] : receipts) {
    if (!names.contains(receipt)) continue;
    for (const auto& [name, original] : files_in(text)) {
      if (!listing.contains(name) || names.contains(name) || original.empty()) continue;
      claims[name].emplace_back(placements.at(receipt)).file = original;
    }
  }
  for (const auto& [name, claimants] : claims) {
    if (claimants.size() == 1) placements[name] = claimants[0];
  }
  return placements;
}

}  // namespace gridmark
