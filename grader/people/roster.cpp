#include "people/roster.h"

#include <algorithm>
#include <array>

#include "people/names.h"
#include "support/errors.h"
#include "support/pattern.h"

namespace gridmark {
namespace {

constexpr auto kIdHeadings = std::to_array<std::string_view>(
    {"id", "sisuserid", "sisloginid", "orgdefinedid", "username", "userid", "studentid", "studentnumber", "idnumber",
     "sid", "login", "loginid", "netid", "email", "emailaddress"});

std::optional<std::size_t> name_column(const Table& table) {
  return table.column({"name", "fullname", "student", "studentname"});
}
std::optional<std::size_t> last_name_column(const Table& table) {
  return table.column({"lastname", "surname", "familyname"});
}

bool names_people(const Table& table) {
  return name_column(table) || last_name_column(table) || participant_column(table) ||
         std::ranges::any_of(kIdHeadings,
                             [&](std::string_view heading) { return table.column({heading}).has_value(); });
}

}  // namespace

std::optional<std::size_t> participant_column(const Table& table) {
  return table.column({"identifier", "identifiant", "identificador", "identificativo", "identificatie", "kennung"});
}

Roster read_roster(const fs::path& file) {
  static const Pattern kParticipant(R"(\D*(\d+))");
  Roster roster{
      read_table(file, names_people, "a column for names or ids, such as `name`, `id`, `username` or `email`")};
  const Table& table = roster.table;
  const auto last = last_name_column(table), given = table.column({"firstname", "givenname"});
  // Beside "Surname" alone, "Name" is the first name.
  const auto first = given || !last ? given : table.column({"name"});
  const auto name = name_column(table) == first ? std::nullopt : name_column(table);
  const auto participant = participant_column(table), group = table.column({"group", "groupname", "team"});
  std::vector<std::size_t> id_columns;
  for (const std::string_view heading : kIdHeadings) {
    if (const auto column = table.column({heading})) id_columns.push_back(*column);
  }

  for (std::size_t i = 0; i < table.rows.size(); ++i) {
    const Table::Row& row = table.rows[i];
    Person person{
        composed(name ? Table::cell(row, name) : trimmed(Table::cell(row, first) + " " + Table::cell(row, last))),
        {},
        Table::cell(row, group)};
    for (const std::size_t column : id_columns) person.ids.push_back(Table::cell(row, column));
    if (const auto number = kParticipant.match(Table::cell(row, participant)))
      person.ids.push_back("Participant " + (*number)[1]);
    std::erase(person.ids, "");
    // Canvas has rows for posting policies and points under its header.
    if (person.ids.empty() && (person.name.empty() || plain_letters(person.name) == "pointspossible")) continue;
    roster.people.push_back(std::move(person));
    roster.rows.push_back(i);
  }
  if (roster.people.empty()) throw SetupError(file.string() + " has a header, but no one under it");
  return roster;
}

}  // namespace gridmark
