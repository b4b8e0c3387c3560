#include "course/lms/sheet.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "course/roster/names.h"
#include "support/errors.h"
#include "support/regex.h"
#include "support/text.h"

namespace gridmark {
namespace {

/// A heading without Canvas's " (123)", D2L's " Points Grade <Numeric MaxPoints:10>" or Blackboard's
/// " [Total Pts: 10 Score] |123".
std::string title_of(const std::string& heading) {
  static const Regex kDecorated(R"((.*?)(?: \(\d+\)| [Pp]oints [Gg]rade(?: <.*>)?| ?(?:\[.*\] ?)?\|\d+)\s*)");
  const auto parts = kDecorated.match(heading);
  return parts ? (*parts)[1] : heading;
}

/// Canvas's totals and D2L's other kinds of column cannot take a score.
bool takes_points(const std::string& heading) {
  static const Regex kOther(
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

/// Whether the heading has only the lab's name, numbers and words such as "homework". "Quiz 2: matmul" does not.
bool is_only_the_lab(const std::string& heading, const std::string& title, const std::vector<std::string>& labs) {
  std::set<std::string> allowed{
      "",           "a",       "l",        "p",           "no",        "lab",    "labs",       "laboratory",
      "assignment", "hw",      "homework", "project",     "exercise",  "ex",     "mp",         "pa",
      "ps",         "pset",    "problem",  "set",         "task",      "week",   "part",       "module",
      "unit",       "cuda",    "gpu",      "programming", "practical", "kernel", "autograder", "autograded",
      "gridmark",   "aufgabe", "ubung",    "praktikum",   "tp"};
  for (const std::string& name : labs) std::ranges::copy(plain_words(name), std::inserter(allowed, allowed.end()));
  std::ranges::copy(plain_words(title), std::inserter(allowed, allowed.end()));
  return std::ranges::all_of(plain_words(heading), [&](const std::string& word) {
    return allowed.contains(word) || allowed.contains(word.substr(0, word.find_first_of("0123456789")));
  });
}

}  // namespace

void Sheet::turn_to(const ColumnName& name, double max_score) {
  column_is_new_ = false;
  maximum_.reset();
  switch (format_) {
    case SheetFormat::canvas: prepare_canvas(name, max_score); break;
    case SheetFormat::moodle: prepare_moodle(name); break;
    case SheetFormat::d2l: prepare_d2l(name); break;
    case SheetFormat::csv: prepare_other(name); break;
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
  std::optional<std::size_t> doubtful;
  // A column with exactly the title is taken before one that only has it among its words, as in "Lab 3: matmul".
  for (const bool exact : {true, false}) {
    for (const std::string& title : name.titles) {
      std::vector<std::size_t> found;
      for (std::size_t i = 0; i < table.header.size(); ++i) {
        const std::string given = title_of(trimmed(table.header[i]));
        const bool fits = exact ? plain_words(given) == plain_words(title) || table.header[i] == title
                                : mentions(given, title) && !is_a_rivals(given, title, name.rivals);
        if (!fits || !takes_points(table.header[i])) continue;
        if (exact || is_only_the_lab(given, title, name.labs)) {
          found.push_back(i);
        } else if (!doubtful) {
          doubtful = i;
        }
      }
      if (found.size() > 1) {
        throw SetupError(fmt::format("both `{}` and `{}` could be the column; choose with --column",
                                     table.header[found[0]], table.header[found[1]]));
      }
      if (found.empty()) continue;
      if (std::ranges::count(chosen_, found[0]) > 0) {
        throw SetupError(fmt::format("two labs would go to the column `{}`; give each its `column` in course.yaml",
                                     table.header[found[0]]));
      }
      chosen_.push_back(column_ = found[0]);
      return;
    }
  }
  if (doubtful) {
    throw SetupError(
        fmt::format("`{}` may be the column, or another piece of work; give --column the whole title of the one to "
                    "fill in, or a new title, or give it as the lab's `column` in course.yaml",
                    title_of(table.header[*doubtful])));
  }
  for (std::size_t& earlier : chosen_) earlier += earlier >= new_place ? 1 : 0;
  chosen_.push_back(column_ = new_place);
  column_is_new_ = true;
  table.insert_column(new_place, new_heading, "");
}

void Sheet::keep_only(std::initializer_list<std::string_view> headings) {
  const Table& table = roster_.table;
  uploaded_.clear();
  for (std::size_t i = 0; i < table.header.size(); ++i) {
    const bool is_id = std::ranges::count(headings, table.plain_header[i]) > 0;
    if (is_id && i == column_)
      throw SetupError(fmt::format("the column `{}` says who a student is, and takes no grade", heading()));
    if (is_id || std::ranges::count(chosen_, i) > 0) uploaded_.push_back(i);
  }
}

void Sheet::prepare_canvas(const ColumnName& name, double max_score) {
  Table& table = roster_.table;
  require(table.column({"student", "lastname"}) && table.column({"id"}),
          "a Canvas gradebook export, which has the columns Student and ID");
  choose_column(name, name.titles.front(), table.header.size());
  keep_only(
      {"student", "lastname", "firstname", "id", "sisuserid", "sisloginid", "integrationid", "rootaccount", "section"});
  for (Table::Row& row : table.rows) {
    if (std::ranges::count(row.cells, "pointspossible", plain_letters) == 0) continue;
    if (column_is_new_) row.cells[column_] = fmt::format("{:g}", max_score);
    read_maximum(row, column_);
  }
}

void Sheet::prepare_moodle(const ColumnName& name) {
  const Table& table = roster_.table;
  require(participant_column(table).has_value(), "a Moodle grading worksheet, which has the column Identifier");
  std::optional<std::size_t> grade = table.column({plain_letters(name.titles.front())});
  if (!grade) grade = worksheet_grade_column(table);
  require(grade.has_value(), "a Moodle grading worksheet with a Grade column; name the column with --column");
  column_ = *grade;
  const Table::Row& first = table.rows[roster_.rows[0]];
  if (const std::optional<std::size_t> maximum =
          table.column({"maximumgrade", "bestwertung", "notemaximale", "calificacionmaxima"})) {
    read_maximum(first, *maximum);
  } else if (column_ + 1 < table.header.size()) {
    // The maximum is in the column after the grade, in every language.
    maximum_ = parse_number(first.cells[column_ + 1]);
  }
}

void Sheet::prepare_d2l(const ColumnName& name) {
  Table& table = roster_.table;
  require(table.column({"orgdefinedid", "username"}).has_value(),
          "a D2L grade export, which has the column OrgDefinedId or Username");
  if (!table.column({"endoflineindicator"})) table.insert_column(table.header.size(), "End-of-Line Indicator", "#");
  choose_column(name, name.titles.front() + " Points Grade", *table.column({"endoflineindicator"}));
  keep_only({"orgdefinedid", "username", "endoflineindicator"});
  static const Regex kMaximum(R"(.*MaxPoints:([\d.]+).*)");
  if (const auto parts = kMaximum.match(heading())) maximum_ = parse_number((*parts)[1]);
}

void Sheet::prepare_other(const ColumnName& name) {
  const Table& table = roster_.table;
  choose_column(name, name.titles.front(), table.header.size());
  static const Regex kBlackboard(R"(.*\|\d+\s*)"), kMaximum(R"(.*\[[^\]]*:[^\]\d]*([\d.,]+) *([^\]]*)\].*)");
  const auto is_blackboards = [](const std::string& text) { return kBlackboard.match(text).has_value(); };
  // Unless the sheet is Blackboard's, its system is unknown, and so the upload keeps every column.
  if (!table.column({"username"}) || std::ranges::none_of(table.header, is_blackboards)) return;
  keep_only({"lastname", "firstname", "username", "studentid"});
  quoting_ = Quoting::always;
  const auto parts = kMaximum.match(heading());
  if (!parts) return;
  if ((*parts)[2] == "Percentage" || (*parts)[2] == "Letter")
    throw SetupError(
        fmt::format("the column `{}` does not show points; set its display to Score in Blackboard", heading()));
  maximum_ = parse_number((*parts)[1]);
  if (!maximum_) throw SetupError(fmt::format("the maximum in `{}` is not a number; write it as in 7.5", heading()));
}

std::string Sheet::title() const { return title_of(trimmed(heading())); }

std::string Sheet::number() const {
  static const Regex kNumbered(R"(.*(?: \(|\|)(\d+)\)?\s*)");
  const auto parts = kNumbered.match(heading());
  return parts ? (*parts)[1] : "";
}

std::string Sheet::grade(std::size_t person) const {
  std::string cell = Table::cell(roster_.table.rows[roster_.rows[person]], column_);
  const std::string words = plain_letters(cell);
  return words.empty() || words == "needsgrading" || words == "inprogress" ? "" : cell;
}

std::string Sheet::csv() const {
  const auto line = [&](const Cells& cells) {
    Cells kept;
    for (const std::size_t column : uploaded_) kept.push_back(cells[column]);
    return verbatim_csv_line(uploaded_.empty() ? cells : kept, quoting_);
  };
  std::string text = line(roster_.table.header);
  for (const Table::Row& row : roster_.table.rows) text += line(row.cells);
  return text;
}

}  // namespace gridmark
