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
    int number;   ///< as a spreadsheet counts
  };
  fs::path file;
  Cells header;
  Cells plain_header;     ///< each heading's `plain_letters`
  std::vector<Row> rows;  ///< without the empty ones

  void insert_column(std::size_t place, const std::string& heading, const std::string& cell);

  /// The first of these headings that there is, given as `plain_letters`.
  std::optional<std::size_t> column(std::initializer_list<std::string_view> headings) const;
  /// Empty if there is no such column.
  static std::string cell(const Row& row, std::optional<std::size_t> column);
  /// Throws SetupError, naming the file and the row.
  [[noreturn]] void fail(const Row& row, const std::string& what) const;
};

/// Reads UTF-8 with commas, semicolons or tabs. The header is the first row that `is_header` accepts, so a title above
/// it does no harm. Throws SetupError, which says that `wanted` is missing if there is none, and past the limits of
/// size.
Table read_table(const fs::path& file, const std::function<bool(const Table&)>& is_header, const std::string& wanted);

/// With a decimal point or a decimal comma. Nothing for "1,000", which could be either of two numbers.
std::optional<double> parse_number(std::string text);

enum class Quoting : std::uint8_t { where_needed, always };

/// One line of CSV with each cell as it is, for text that goes back to where it came from.
std::string verbatim_csv_line(const Cells& cells, Quoting quoting = Quoting::where_needed);
/// One line of CSV, in which no cell is a formula to a spreadsheet or has a control character.
std::string csv_line(const Cells& cells);
/// Takes off the mark by which `csv_line` keeps text from being a formula.
std::string without_formula_mark(const std::string& cell);

}  // namespace gridmark
