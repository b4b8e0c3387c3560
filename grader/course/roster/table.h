// CSV files as spreadsheets and LMSs save them.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "support/files.h"

namespace gridmark {

using Cells = std::vector<std::string>;

struct Table {
  struct Row {
    Cells cells;  ///< as many as the header has
    int number;   ///< the row's number in a spreadsheet, from 1
  };
  fs::path file;
  Cells header;
  Cells plain_header;     ///< each heading's `plain_letters`
  std::vector<Row> rows;  ///< without the empty ones

  void insert_column(std::size_t place, const std::string& heading, const std::string& cell);

  /// The column with the first of these headings that the table has. The headings are given as `plain_letters`.
  std::optional<std::size_t> column(std::initializer_list<std::string_view> headings) const;
  /// Empty if there is no such column.
  static std::string cell(const Row& row, std::optional<std::size_t> column);
  /// Throws SetupError, naming the file and the row.
  [[noreturn]] void fail(const Row& row, const std::string& what) const;
};

/// Reads UTF-8 with commas, semicolons or tabs. The header is the first row that `is_header` accepts, so a title may
/// stand above it. Throws SetupError if the file is too large, or has no header; `wanted` describes one for the
/// message.
Table read_table(const fs::path& file, const std::function<bool(const Table&)>& is_header, const std::string& wanted);

/// Reads a number with a decimal point or a decimal comma. Nothing for "1,000", which is ambiguous.
std::optional<double> parse_number(std::string text);

enum class Quoting : std::uint8_t { where_needed, always };

/// One line of CSV with each cell unchanged, for a sheet that goes back to the LMS that it came from.
std::string verbatim_csv_line(const Cells& cells, Quoting quoting = Quoting::where_needed);
/// One line of CSV, in which no cell is a formula to a spreadsheet or has a control character.
std::string csv_line(const Cells& cells);
/// Removes the apostrophe that `csv_line` adds to keep a cell from being read as a formula.
std::string without_formula_mark(const std::string& cell);

}  // namespace gridmark
