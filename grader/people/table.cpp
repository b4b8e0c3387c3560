#include "people/table.h"

#include <csv.h>
#include <fmt/core.h>

#include <algorithm>

#include "people/names.h"
#include "support/editing.h"
#include "support/errors.h"
#include "support/pattern.h"

namespace gridmark {
namespace {

constexpr std::uintmax_t kLargestBytes = 64 << 20;
constexpr std::size_t kMostTitleRows = 20;

std::vector<Cells> parse_rows(std::string_view text, char separator) {
  std::vector<Cells> rows(1);
  const auto on_cell = [](void* bytes, std::size_t size, void* all) {
    static_cast<std::vector<Cells>*>(all)->back().emplace_back(static_cast<const char*>(bytes), size);
  };
  const auto on_row = [](int /*terminator*/, void* all) { static_cast<std::vector<Cells>*>(all)->emplace_back(); };
  csv_parser parser{};
  csv_init(&parser, CSV_REPALL_NL);
  csv_set_delim(&parser, separator);
  csv_set_space_func(&parser, [](unsigned char letter) -> int { return letter == ' '; });
  csv_parse(&parser, text.data(), text.size(), on_cell, on_row, &rows);
  csv_fini(&parser, on_cell, on_row, &rows);
  csv_free(&parser);
  return rows;
}

void drop_empty_tail(Cells& cells) {
  while (!cells.empty() && trimmed(cells.back()).empty()) cells.pop_back();
}

void add_row(Table& table, Table::Row row) {
  drop_empty_tail(row.cells);
  if (row.cells.empty()) return;
  if (row.cells.size() > table.header.size()) {
    table.fail(row, "it has more cells than the header; put quotes around a cell that holds the separator");
  }
  row.cells.resize(table.header.size());
  table.rows.push_back(std::move(row));
}

}  // namespace

std::optional<std::size_t> Table::column(std::initializer_list<std::string_view> headings) const {
  for (const std::string_view heading : headings) {
    const auto found = std::ranges::find(header, heading, plain_letters);
    if (found != header.end()) return found - header.begin();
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
  if (fs::file_size(file) > kLargestBytes) throw SetupError(file.string() + " is larger than the limit of 64 MB");
  std::string text = read_file(file);
  if (!is_utf8(text)) throw SetupError(file.string() + " is not UTF-8 text; save it as \"CSV UTF-8\"");
  text = without_byte_order_mark(text);
  // The parser would take the rest of the file for one cell, and lose those rows.
  if (std::ranges::count(text, '"') % 2 != 0) throw SetupError(file.string() + " has a quote that is never closed");
  // Rows are counted by their ends, of which CRLF would be two.
  if (text.find('\n') != std::string::npos) std::erase(text, '\r');

  // With the wrong separator a whole row is one cell, so the widest header is the right one.
  Table table{file};
  std::vector<Cells> rows;
  std::size_t header_row = 0;
  for (const char separator : {',', ';', '\t'}) {
    std::vector<Cells> parsed = parse_rows(text, separator);
    for (std::size_t i = 0; i < std::min(parsed.size(), kMostTitleRows); ++i) {
      drop_empty_tail(parsed[i]);
      if (parsed[i].size() <= table.header.size() || !is_header({file, parsed[i]})) continue;
      table.header = parsed[i];
      header_row = i;
      rows = std::move(parsed);
      break;
    }
  }
  if (table.header.empty()) throw SetupError(fmt::format("{} has no header row with {}", file.string(), wanted));
  for (std::size_t i = header_row + 1; i < rows.size(); ++i)
    add_row(table, {std::move(rows[i]), static_cast<int>(i) + 1});
  return table;
}

std::optional<double> parse_number(std::string text) {
  static const Pattern kNumber(R"([+-]?(\d{1,9}(\.\d*|,\d\d?)?|\.\d+)([eE][+-]?0?\d)?)");
  text = trimmed(text);
  if (!kNumber.match(text)) return std::nullopt;
  std::ranges::replace(text, ',', '.');
  return std::stod(text);
}

std::string csv_line(const Cells& cells) {
  std::string line;
  for (std::string text : cells) {
    if (text.find_first_of("=+-@\t\r") == 0 && text != "-" && !parse_number(text)) text.insert(text.begin(), '\'');
    // A spreadsheet may split at a semicolon too, and so start a cell in the middle of this one.
    if (text.find_first_of(",;\t\"\r\n") != std::string::npos) {
      std::string quoted(csv_write(nullptr, 0, text.data(), text.size()), '\0');
      csv_write(quoted.data(), quoted.size(), text.data(), text.size());
      text = std::move(quoted);
    }
    line += text + ",";
  }
  line.back() = '\n';
  return line;
}

}  // namespace gridmark
