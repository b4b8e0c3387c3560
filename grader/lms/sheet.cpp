#include "lms/sheet.h"

#include <fmt/core.h>

#include <algorithm>

#include "people/names.h"
#include "support/errors.h"
#include "support/pattern.h"
#include "support/text.h"

namespace gridmark {
namespace {

/// A heading without Canvas's " (123)" or D2L's " Points Grade <Numeric MaxPoints:10>".
std::string title_of(const std::string& heading) {
  static const Pattern kDecorated(R"((.*?)(?: \(\d+\)| [Pp]oints [Gg]rade(?: <.*>)?)\s*)");
  const auto parts = kDecorated.match(heading);
  return parts ? (*parts)[1] : heading;
}

/// Canvas's totals and D2L's other kinds of column cannot take a score.
bool takes_points(const std::string& heading) {
  static const Pattern kOther(
      R"(.*(?:(?:Current|Final) (?:Score|Grade|Points)|Text Grade|Scheme Symbol|Subtotal|Numerator|Denominator).*)");
  return !kOther.match(heading);
}

bool mentions(const std::string& text, const std::string& title) {
  const std::vector<std::string> words = plain_words(text), wanted = plain_words(title);
  return !wanted.empty() && std::search(words.begin(), words.end(), wanted.begin(), wanted.end()) != words.end();
}

/// "Lab 5: sum-rows" mentions the lab `sum`, but belongs to `sum-rows`.
bool is_a_rivals(const std::string& heading, const std::string& title, const std::vector<std::string>& rivals) {
  return std::ranges::any_of(rivals, [&](const std::string& rival) {
    return mentions(heading, rival) && mentions(rival, title) && !mentions(title, rival);
  });
}

}  // namespace

Sheet::Sheet(SheetFormat format, Roster roster, const ColumnName& name, double max_score) : roster_(std::move(roster)) {
  switch (format) {
    case SheetFormat::canvas: prepare_canvas(name, max_score); break;
    case SheetFormat::moodle: prepare_moodle(name); break;
    case SheetFormat::d2l: prepare_d2l(name); break;
    case SheetFormat::csv: choose_column(name, name.titles.front(), roster_.table.header.size()); break;
  }
  if (maximum_ && *maximum_ <= 0) maximum_.reset();
}

void Sheet::require(bool holds, const char* what) const {
  if (!holds) throw SetupError(roster_.table.file.string() + " is not " + what);
}

void Sheet::read_maximum(const Table::Row& row, std::size_t column) {
  const std::string text = Table::cell(row, column);
  maximum_ = parse_number(text);
  if (!maximum_ && !text.empty())
    roster_.table.fail(row, fmt::format("`{}` is not a maximum of points; write it as in 7.5", text));
}

void Sheet::choose_column(const ColumnName& name, const std::string& new_heading, std::size_t new_place) {
  Table& table = roster_.table;
  // A column with exactly the title is taken before one that only has it among its words, as in "Lab 3: matmul".
  for (const bool exact : {true, false}) {
    for (const std::string& title : name.titles) {
      std::vector<std::size_t> found;
      for (std::size_t i = 0; i < table.header.size(); ++i) {
        const std::string given = title_of(table.header[i]);
        const bool fits = exact ? plain_words(given) == plain_words(title) || table.header[i] == title
                                : mentions(given, title) && !is_a_rivals(given, title, name.rivals);
        if (fits && takes_points(table.header[i])) found.push_back(i);
      }
      if (found.size() > 1) {
        throw SetupError(fmt::format("both `{}` and `{}` could be the column; choose with --column",
                                     table.header[found[0]], table.header[found[1]]));
      }
      if (found.empty()) continue;
      column_ = found[0];
      return;
    }
  }
  column_ = new_place;
  column_is_new_ = true;
  const auto place = static_cast<std::ptrdiff_t>(new_place);
  table.header.insert(table.header.begin() + place, new_heading);
  for (Table::Row& row : table.rows) row.cells.insert(row.cells.begin() + place, "");
}

void Sheet::prepare_canvas(const ColumnName& name, double max_score) {
  Table& table = roster_.table;
  require(table.column({"student", "lastname"}) && table.column({"id"}),
          "a Canvas gradebook export, which has the columns Student and ID");
  choose_column(name, name.titles.front(), table.header.size());
  for (Table::Row& row : table.rows) {
    if (std::ranges::count(row.cells, "pointspossible", plain_letters) == 0) continue;
    if (column_is_new_) row.cells[column_] = fmt::format("{:g}", max_score);
    read_maximum(row, column_);
  }
}

void Sheet::prepare_moodle(const ColumnName& name) {
  const Table& table = roster_.table;
  require(participant_column(table).has_value(), "a Moodle grading worksheet, which has the column Identifier");
  const std::optional<std::size_t> grade =
      table.column({plain_letters(name.titles.front()), "grade", "bewertung", "note", "calificacion"});
  require(grade.has_value(), "a Moodle grading worksheet with a Grade column; name the column with --column");
  column_ = *grade;
  const Table::Row& first = table.rows[roster_.rows[0]];
  if (const std::optional<std::size_t> maximum = table.column({"maximumgrade"})) {
    read_maximum(first, *maximum);
  } else if (column_ + 1 < table.header.size()) {
    // It follows the grade in every language.
    maximum_ = parse_number(first.cells[column_ + 1]);
  }
}

void Sheet::prepare_d2l(const ColumnName& name) {
  Table& table = roster_.table;
  require(table.column({"orgdefinedid", "username"}).has_value(),
          "a D2L grade export, which has the column OrgDefinedId or Username");
  if (!table.column({"endoflineindicator"})) {
    table.header.emplace_back("End-of-Line Indicator");
    for (Table::Row& row : table.rows) row.cells.emplace_back("#");
  }
  choose_column(name, name.titles.front() + " Points Grade", *table.column({"endoflineindicator"}));
  static const Pattern kMaximum(R"(.*MaxPoints:([\d.]+).*)");
  if (const auto parts = kMaximum.match(heading())) maximum_ = parse_number((*parts)[1]);
}

std::string Sheet::csv() const {
  std::string text = csv_line(roster_.table.header);
  for (const Table::Row& row : roster_.table.rows) text += csv_line(row.cells);
  return text;
}

}  // namespace gridmark
