// Editors count a line's columns in different units. This finds the columns of what a report underlines.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "support/enum_names.h"

namespace gridmark {

struct QuotedLine;
struct Source;

/// Vim counts bytes. VS Code and SARIF's viewers count UTF-16 code units. A tab is one column in both.
enum class ColumnUnit : std::uint8_t { byte, utf16 };

constexpr auto enum_names(ColumnUnit /*tag*/) { return std::to_array<std::string_view>({"byte", "utf-16"}); }

/// Columns count from 1, and `end` is the first one after the range.
struct ColumnRange {
  int begin = 1, end = 1;

  bool operator==(const ColumnRange&) const = default;
};

/// Where the underlined part of a quoted line is in the file itself. The line must be from `source`.
ColumnRange columns_of(const QuotedLine& line, const Source& source, ColumnUnit unit);

/// How many cells of a terminal the text fills, once it is made printable.
std::size_t display_width(std::string_view text);

}  // namespace gridmark
