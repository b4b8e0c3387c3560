#include "report/columns.h"

#include <utf8proc.h>

#include <algorithm>

#include "report/excerpt.h"
#include "support/text.h"

namespace gridmark {
namespace {

/// The column of the character that `source_lines` puts at `quoted_offset`.
int column_at(std::string_view line, std::size_t quoted_offset, ColumnUnit unit) {
  const std::size_t tab_bytes = source_lines({.text = "\t"}).at("").front().size();
  int column = 1;
  for (std::size_t quoted = 0; quoted < quoted_offset && !line.empty();) {
    const std::size_t bytes = std::max<std::size_t>(character_bytes(line), 1);
    quoted += line[0] == '\t' ? tab_bytes : line[0] == '\r' ? 0 : bytes;
    // Only a character of four bytes needs two UTF-16 code units.
    column += unit == ColumnUnit::byte ? static_cast<int>(bytes) : bytes == 4 ? 2 : 1;
    line.remove_prefix(bytes);
  }
  return column;
}

}  // namespace

ColumnRange columns_of(const QuotedLine& line, const Source& source, ColumnUnit unit) {
  const std::string& file = line.file.empty() ? source.text : source.headers.at(line.file);
  const std::string text = split(without_byte_order_mark(file), '\n').at(line.number - 1);
  return {column_at(text, line.from, unit), column_at(text, line.to, unit)};
}

std::size_t display_width(std::string_view text) {
  const std::string shown = printable(text);
  std::size_t width = 0;
  for (std::size_t at = 0; at < shown.size();) {
    utf8proc_int32_t code = 0;
    at += utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(&shown[at]), std::ssize(shown) - at, &code);
    width += utf8proc_charwidth(code);
  }
  return width;
}

}  // namespace gridmark
