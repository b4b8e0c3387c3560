#include "course/roster/table.h"

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <climits>

#include "course/roster/names.h"
#include "support/errors.h"
#include "support/regex.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr std::uintmax_t kLargestBytes = 16 << 20;
constexpr std::size_t kMostColumns = 2000, kMostRows = 100000, kMostCells = 4000000;
constexpr int kMostTitleRows = 20;

/// Collects the rows that are not empty, without their trailing empty cells, and stops at a limit of size.
class RowReader {
 public:
  RowReader(std::string_view text, char separator, int most_rows) : most_rows_(most_rows) {
    csv_parser parser{};
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, separator);
    // Spaces are part of a cell, unless someone has typed them around the quotes.
    const bool padded =
        contains(text, std::string{separator, ' ', '"'}) || contains(text, std::string{'"', ' ', separator});
    csv_set_space_func(
        &parser,
        padded ? +[](unsigned char letter) -> int { return letter == ' '; }
               : +[](unsigned char /*letter*/) -> int { return 0; });
    for (std::size_t at = 0; at < text.size() && !is_full(); at += kStepBytes)
      csv_parse(&parser, &text[at], std::min(kStepBytes, text.size() - at), on_cell, on_row, this);
    csv_fini(&parser, on_cell, on_row, this);
    csv_free(&parser);
  }

  std::vector<Table::Row> rows;
  bool too_large = false;

 private:
  static constexpr std::size_t kStepBytes = 4096;

  bool is_full() const { return too_large || number_ > most_rows_; }

  static void on_cell(void* bytes, std::size_t size, void* reader) {
    auto& self = *static_cast<RowReader*>(reader);
    const std::size_t column = self.column_++;
    const std::string_view text(static_cast<const char*>(bytes), size);
    if (self.is_full() || text.find_first_not_of(" \t\r\n") == std::string_view::npos) return;
    self.too_large = column >= kMostColumns;
    if (self.too_large) return;
    self.cells_.resize(column);
    self.cells_.emplace_back(text);
  }

  static void on_row(int terminator, void* reader) {
    auto& self = *static_cast<RowReader*>(reader);
    const bool ends_crlf = terminator == '\n' && self.terminator_ == '\r' && self.column_ == 0;
    self.terminator_ = terminator;
    self.column_ = 0;
    if (ends_crlf || self.is_full()) return;
    if (!self.cells_.empty()) {
      self.widest_ = std::max(self.widest_, self.cells_.size());
      self.rows.push_back({std::exchange(self.cells_, {}), self.number_});
      self.too_large = self.rows.size() > kMostRows || self.rows.size() * self.widest_ > kMostCells;
    }
    ++self.number_;
  }

  Cells cells_;
  std::size_t column_ = 0, widest_ = 0;
  int most_rows_, number_ = 1, terminator_ = 0;
};

Table with_header(const fs::path& file, const Cells& header) {
  Table table{file, header};
  std::ranges::transform(header, std::back_inserter(table.plain_header), plain_letters);
  return table;
}

[[noreturn]] void refuse_size(const fs::path& file) {
  throw SetupError(file.string() + " is past the limit of 16 MB, 2,000 columns, 100,000 rows or 4 million cells");
}

}  // namespace

void Table::insert_column(std::size_t place, const std::string& heading, const std::string& cell) {
  const auto at = static_cast<std::ptrdiff_t>(place);
  header.insert(header.begin() + at, heading);
  plain_header.insert(plain_header.begin() + at, plain_letters(heading));
  for (Row& row : rows) row.cells.insert(row.cells.begin() + at, cell);
}

std::optional<std::size_t> Table::column(std::initializer_list<std::string_view> headings) const {
  for (const std::string_view heading : headings) {
    const auto found = std::ranges::find(plain_header, heading);
    if (found != plain_header.end()) return found - plain_header.begin();
  }
  return std::nullopt;
}

std::string Table::cell(const Row& row, std::optional<std::size_t> column) {
  return column ? trimmed(row.cells[*column]) : "";
}

void Table::fail(const Row& row, const std::string& what) const {
  throw SetupError(fmt::format("{}, row {}: {}", file.string(), row.number, what));
}

Table read_table(const fs::path& file, const std::function<bool(const Table&)>& is_header, const std::string& wanted) {
  if (!fs::is_regular_file(file)) throw SetupError(file.string() + " is not a file");
  if (fs::file_size(file) > kLargestBytes) refuse_size(file);
  const std::string text = without_byte_order_mark(read_file(file));
  if (!is_utf8(text) || text.find('\0') != std::string::npos)
    throw SetupError(file.string() + " is not UTF-8 text; save it as \"CSV UTF-8\"");
  // The parser would take the rest of the file for one cell, and lose those rows.
  if (std::ranges::count(text, '"') % 2 != 0) throw SetupError(file.string() + " has a quote that is never closed");

  // With the wrong separator a whole row is one cell, so the widest header is the right one.
  Table table{file};
  char chosen = ',';
  int header_row = 0;
  bool too_wide = false;
  for (const char separator : {',', ';', '\t'}) {
    const RowReader first(text, separator, kMostTitleRows);
    too_wide = too_wide || first.too_large;
    for (const auto& [cells, number] : first.rows) {
      if (cells.size() <= table.header.size() || !is_header(with_header(file, cells))) continue;
      table = with_header(file, cells);
      chosen = separator;
      header_row = number;
      break;
    }
  }
  if (too_wide && table.header.size() < 2) refuse_size(file);
  if (table.header.empty()) throw SetupError(fmt::format("{} has no header row with {}", file.string(), wanted));
  RowReader all(text, chosen, INT_MAX - 1);
  if (all.too_large) refuse_size(file);
  for (Table::Row& row : all.rows) {
    if (row.number <= header_row) continue;
    if (row.cells.size() > table.header.size())
      table.fail(row, "it has more cells than the header; put quotes around a cell that holds the separator");
    row.cells.resize(table.header.size());
    table.rows.push_back(std::move(row));
  }
  return table;
}

std::optional<double> parse_number(std::string text) {
  static const Regex kNumber(R"([+-]?(\d{1,9}(\.\d*|,\d\d?)?|\.\d+)([eE][+-]?0?\d)?)");
  // With both marks, the first can only set off the thousands.
  static const Regex kGrouped(R"([+-]?\d{1,3}(?:(?:,\d{3})+\.|(?:\.\d{3})+,)\d\d?)");
  text = trimmed(text);
  if (kGrouped.match(text)) std::erase(text, char{text[text.find_first_of(",.")]});
  if (!kNumber.match(text)) return std::nullopt;
  std::ranges::replace(text, ',', '.');
  return std::stod(text);
}

std::string verbatim_csv_line(const Cells& cells, Quoting quoting) {
  std::string line;
  for (std::string text : cells) {
    // Semicolons and tabs are quoted too, because a spreadsheet may treat them as separators.
    if (quoting == Quoting::always || text.find_first_of(",;\t\"\r\n") != std::string::npos) {
      std::string quoted(csv_write(nullptr, 0, text.data(), text.size()), '\0');
      csv_write(quoted.data(), quoted.size(), text.data(), text.size());
      text = std::move(quoted);
    }
    line += text + ",";
  }
  line.back() = '\n';
  return line;
}

std::string csv_line(const Cells& cells) {
  Cells safe;
  for (const std::string& cell : cells) {
    std::string& text = safe.emplace_back(printable(cell));
    if (text.find_first_of("=+-@\t") == 0 && text != "-" && !parse_number(text)) text.insert(text.begin(), '\'');
  }
  return verbatim_csv_line(safe);
}

std::string without_formula_mark(const std::string& cell) {
  return cell.starts_with('\'') && cell.find_first_of("=+-@") == 1 ? cell.substr(1) : cell;
}

}  // namespace gridmark
