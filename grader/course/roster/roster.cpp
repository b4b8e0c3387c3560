#include "course/roster/roster.h"

#include <algorithm>
#include <array>

#include "course/roster/groups.h"
#include "course/roster/names.h"
#include "support/errors.h"
#include "support/regex.h"

namespace gridmark {
namespace {

struct IdHeading {
  std::string_view heading;
  IdKind kind;
};

constexpr auto kIdHeadings = std::to_array<IdHeading>({{"id", IdKind::other},
                                                       {"canvasuserid", IdKind::canvas},
                                                       {"sisuserid", IdKind::number},
                                                       {"sisloginid", IdKind::login},
                                                       {"orgdefinedid", IdKind::number},
                                                       {"username", IdKind::login},
                                                       {"userid", IdKind::other},
                                                       {"studentid", IdKind::number},
                                                       {"studentnumber", IdKind::number},
                                                       {"idnumber", IdKind::number},
                                                       {"sid", IdKind::number},
                                                       {"login", IdKind::login},
                                                       {"loginid", IdKind::login},
                                                       {"netid", IdKind::login},
                                                       {"email", IdKind::email},
                                                       {"emailaddress", IdKind::email},
                                                       {"emailadresse", IdKind::email},
                                                       {"adressedecourriel", IdKind::email},
                                                       {"direcciondecorreo", IdKind::email},
                                                       {"matrikelnummer", IdKind::number}});

std::optional<std::size_t> name_column(const Table& table) {
  return table.column({"name", "fullname", "student", "studentname", "vollstandigername", "nomcomplet",
                       "nombrecompleto", "nomecompleto", "volledigenaam"});
}
std::optional<std::size_t> last_name_column(const Table& table) {
  return table.column({"lastname", "surname", "familyname", "nachname"});
}
std::optional<std::size_t> group_column(const Table& table) {
  return table.column({"group", "groupname", "team", "gruppe", "groupe", "grupo", "gruppo", "groep"});
}

bool names_people(const Table& table) {
  return name_column(table) || last_name_column(table) || has_worksheet_header(table) ||
         std::ranges::any_of(kIdHeadings, [&](const IdHeading& id) { return table.column({id.heading}).has_value(); });
}

std::vector<std::pair<std::size_t, IdKind>> id_columns(const Table& table, std::optional<std::size_t> participant) {
  const bool is_canvas = table.column({"student", "sisuserid", "sisloginid"}).has_value();
  std::vector<std::pair<std::size_t, IdKind>> columns;
  for (const auto& [heading, kind] : kIdHeadings) {
    const std::optional<std::size_t> column = table.column({heading});
    if (column && column != participant)
      columns.emplace_back(*column, is_canvas && heading == "id" ? IdKind::canvas : kind);
  }
  return columns;
}

/// Adds the participant's id both as a download has it and as the sheet shows it, which the staff may type.
void add_participant(const std::string& cell, Person& person) {
  static const Regex kParticipant(R"(\D*(\d+))");
  const auto number = kParticipant.match(cell);
  if (!number) return;
  person.add_id(IdKind::moodle, "Participant " + (*number)[1]);
  if (!is_digits(cell)) person.add_id(IdKind::moodle, cell);
}

}  // namespace

void Roster::find_groups(const std::set<std::string>& folder_names) {
  const std::optional<std::size_t> participant = participant_column(table);
  if (!participant || group_column(table)) return;
  std::set<std::string> keys;
  for (const std::string& name : folder_names) keys.insert(group_key(name));
  keys.erase("");
  // The full name follows the identifier.
  for (std::size_t column = *participant + 2; column < table.header.size(); ++column) {
    const auto names_a_folder = [&](const Table::Row& row) { return keys.contains(group_key(row.cells[column])); };
    if (column == name_column(table) || std::ranges::none_of(table.rows, names_a_folder)) continue;
    for (std::size_t i = 0; i < people.size(); ++i) people[i].group = Table::cell(table.rows[rows[i]], column);
    return;
  }
}

Roster read_roster(const fs::path& file) {
  Roster roster{
      read_table(file, names_people, "a column for names or ids, such as `name`, `id`, `username` or `email`")};
  const Table& table = roster.table;
  const auto last = last_name_column(table), given = table.column({"firstname", "givenname", "vorname"});
  // Beside "Surname" alone, "Name" is the first name.
  const auto first = given || !last ? given : table.column({"name"});
  const auto name = name_column(table) == first ? std::nullopt : name_column(table);
  const auto participant = participant_column(table), group = group_column(table);
  const auto ids = id_columns(table, participant);
  const std::vector<WorksheetEntry> entries = participant ? read_worksheet(table) : std::vector<WorksheetEntry>();

  for (std::size_t i = 0; i < table.rows.size(); ++i) {
    const Table::Row& row = table.rows[i];
    Person person{
        composed(name ? Table::cell(row, name) : trimmed(Table::cell(row, first) + " " + Table::cell(row, last))),
        {},
        Table::cell(row, group)};
    for (const auto& [column, kind] : ids) {
      const std::string id = Table::cell(row, column);
      person.add_id(kind == IdKind::canvas && !is_digits(id_key(id)) ? IdKind::other : kind, id);
    }
    add_participant(Table::cell(row, participant), person);
    // Canvas has rows for posting policies and points under its header.
    if (person.ids.empty() && (person.name.empty() || plain_letters(person.name) == "pointspossible")) continue;
    roster.people.push_back(std::move(person));
    roster.rows.push_back(i);
    if (participant) roster.worksheet.push_back(entries[i]);
  }
  if (roster.people.empty()) throw SetupError(file.string() + " has a header, but no one under it");
  return roster;
}

}  // namespace gridmark
