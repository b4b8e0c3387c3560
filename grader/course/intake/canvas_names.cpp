#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>
#include <span>

#include "course/intake/lms_names.h"
#include "course/roster/groups.h"
#include "course/roster/names.h"
#include "support/regex.h"
#include "support/text.h"

namespace gridmark {
namespace {

/// A number below this may be part of a group's name, as in "Team_2", and is no real upload's id.
constexpr std::uint64_t kLeastFileId = 100;
constexpr std::size_t kMostReadings = 8;

bool is_canvas_id(const std::string& word) { return is_digits(word) && word.size() < 20; }

std::string underscored(std::span<const std::string> words) { return fmt::format("{}", fmt::join(words, "_")); }

/// Each way to split an entry's name, starting with the one in which the student's name is shortest.
std::vector<Placement> readings_of(const std::string& name) {
  const std::vector<std::string> words = split(name, '_');
  std::vector<Placement> readings;
  for (std::size_t at = 1; at + 1 < words.size() && readings.size() < kMostReadings; ++at) {
    const bool is_entry = at + 2 == words.size() && (words[at + 1] == "text.html" || words[at + 1] == "link.html");
    if (!is_canvas_id(words[at]) || (!is_entry && (at + 2 == words.size() || !is_canvas_id(words[at + 1])))) continue;
    const bool late = at > 1 && words[at - 1] == "LATE";
    const std::string who = composed(underscored(std::span(words).first(late ? at - 1 : at)));
    readings.push_back({{{folder_name(who + "_" + words[at]), {who, {{IdKind::canvas, words[at]}}}, who}},
                        {.lms = Lms::canvas, .marked_late = late, .file_id = is_entry ? 0 : std::stoull(words[at + 1])},
                        underscored(std::span(words).subspan(is_entry ? at + 1 : at + 2))});
    // Canvas writes names in lower case, so "LATE" is its own mark, and any later numbers are in the file's name.
    if (late) break;
  }
  return readings;
}

/// The first reading, as a student can forge later ones, unless its numbers are plainly part of a group's name.
std::size_t likely_reading(const std::vector<Placement>& readings) {
  for (std::size_t i = 0; i + 1 < readings.size(); ++i) {
    const Person& person = readings[i].members[0].person;
    const bool numbers_a_group = ends_in_group_word(person.name) && std::stoull(person.ids[0].text) < kLeastFileId;
    if (readings[i].record.file_id >= kLeastFileId && !numbers_a_group) return i;
    if (readings.back().record.file_id < kLeastFileId) return i;
  }
  return readings.size() - 1;
}

/// `certain` has the account keys of the entries that have only one reading.
Placement choose_reading(const std::vector<Placement>& readings, const std::set<std::string>& certain,
                         const PersonIndex& roster) {
  if (certain.contains(readings[0].members[0].key)) return readings[0];
  std::vector<Person> people;
  people.reserve(readings.size());
  for (const Placement& reading : readings) people.push_back(reading.members[0].person);
  if (const std::optional<std::size_t> confirmed = confirmed_reading(people, roster)) return readings[*confirmed];
  Placement chosen = readings[likely_reading(readings)];
  chosen.members[0].readings = people;
  return chosen;
}

}  // namespace

bool is_surely_canvas(const Placement& placement) {
  const std::string& name = placement.members[0].title;
  return placement.record.file_id >= kLeastFileId && lower_case(name) == name && !contains(name, " ") &&
         !placement.file.starts_with("attempt_");
}

std::optional<std::size_t> confirmed_reading(const std::vector<Person>& readings, const PersonIndex& list) {
  std::optional<std::size_t> named;
  for (std::size_t i = 0; i < readings.size(); ++i) {
    for (const std::size_t entry : list.with_id(readings[i].ids[0].text)) {
      const Person& holder = list[entry];
      if (differ_in(IdKind::canvas, readings[i], holder)) continue;
      if (!holder.group.empty() && plain_letters(holder.group) == plain_letters(readings[i].name)) return i;
      if (!named && !holder.name.empty() && names_agree(readings[i], holder)) named = i;
    }
  }
  return named;
}

Placements place_canvas(const FolderListing& listing, const std::vector<Person>& roster) {
  static const Regex kAnonymous(R"((LATE_)?anon_([A-Za-z0-9]+)_(\d{1,19})_([^]+))");
  Placements placements;
  std::map<std::string, std::vector<Placement>> named;
  std::set<std::string> certain;
  for (const auto& [name, is_folder] : listing) {
    if (is_folder) continue;
    if (const auto parts = kAnonymous.match(name)) {
      placements[name] = {
          {{"anon_" + (*parts)[2], {"", {{IdKind::other, (*parts)[2]}}}}},
          {.lms = Lms::canvas, .marked_late = !(*parts)[1].empty(), .file_id = std::stoull((*parts)[3])},
          (*parts)[4]};
    } else if (std::vector<Placement> readings = readings_of(name); !readings.empty()) {
      if (readings.size() == 1) certain.insert(readings[0].members[0].key);
      named[name] = std::move(readings);
    }
  }
  const PersonIndex directory(roster);
  for (const auto& [name, readings] : named) placements[name] = choose_reading(readings, certain, directory);
  return placements;
}

}  // namespace gridmark
