#include "debug/trace/matrices.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <numeric>

namespace gridmark {
namespace {

constexpr std::uint64_t kMostShownElements = 400, kMostShownColumns = 20;
constexpr std::size_t kScreenWidth = 120;
constexpr int kFewestDigits = 4, kMostDigits = 17;
/// In a cell, this follows a wrong value. A space follows any other.
constexpr char kWrongMark = '*';

using Rows = std::vector<std::string>;
using Cells = std::vector<std::string>;

/// A number that is not whole keeps at least two decimals.
std::string cell_text(Number value, int digits) {
  if (std::isnan(value)) return "NaN";
  if (value == std::floor(value) && std::fabs(value) < 2e19) return fmt::format("{:.0f}", value + 0);
  return fmt::format("{:.{}g}", value,
                     std::max(digits, 3 + static_cast<int>(std::log10(std::clamp<Number>(std::fabs(value), 1, 1e9)))));
}

/// Enough digits that no wrong element looks like the right one.
int digits_for(const ArrayOutcome& array) {
  int digits = kFewestDigits;
  for (std::size_t i = 0; i < array.expected.size(); ++i) {
    while (array.states[i] == ElementState::wrong && digits < kMostDigits &&
           cell_text(array.actual[i], digits) == cell_text(array.expected[i], digits))
      ++digits;
  }
  return digits;
}

Cells cells_of(const Array& array, int digits, const std::vector<ElementState>& states = {}) {
  Cells cells(array.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const ElementState state = states.empty() ? ElementState::right : states[i];
    const bool is_wrong = state == ElementState::wrong || state == ElementState::unwritten;
    const bool has_no_value =
        state == ElementState::unwritten || (state == ElementState::not_compared && array.is_poison(i));
    cells[i] = (has_no_value ? "?" : cell_text(array[i], digits)) + (is_wrong ? kWrongMark : ' ');
  }
  return cells;
}

/// A block of values with a heading, such as "expected".
struct Panel {
  std::string heading;
  Cells cells;
};

std::size_t cell_width(const std::vector<Panel>& panels, std::uint64_t columns) {
  std::size_t width = fmt::formatted_size("[{}] ", columns - 1);
  for (const Panel& panel : panels) {
    for (const std::string& cell : panel.cells) width = std::max(width, cell.size());
  }
  return width + 1;
}

std::string index_row(std::uint64_t first, std::uint64_t end, std::size_t width) {
  std::string row;
  for (std::uint64_t column = first; column < end; ++column)
    row += fmt::format("{:>{}}", fmt::format("[{}] ", column), width);
  return row;
}

std::string cell_row(const Cells& cells, std::uint64_t first, std::uint64_t end, std::size_t width) {
  std::string row;
  for (std::uint64_t i = first; i < end; ++i) row += fmt::format("{:>{}}", cells[i], width);
  return row;
}

/// The panels lie above one another, and wrap at the edge of the screen. A stretch that is zero in all is left out.
Rows vector_rows(const std::vector<Panel>& panels) {
  const std::uint64_t count = panels[0].cells.size();
  const std::size_t width = cell_width(panels, count), margin = panels.size() > 1 ? 10 : 0;
  const std::uint64_t columns = std::bit_floor(std::max<std::uint64_t>(1, (kScreenWidth - margin) / width));
  const auto is_zero = [&](std::uint64_t first) {
    return std::ranges::all_of(panels, [&](const Panel& panel) {
      return std::all_of(&panel.cells[first], panel.cells.data() + std::min(first + columns, count),
                         [](const std::string& cell) { return cell == "0 "; });
    });
  };
  Rows rows;
  for (std::uint64_t first = 0, end = 0; first < count; first = end) {
    for (end = first; count > columns && end < count && is_zero(end);) end = std::min(end + columns, count);
    if (end > first) {
      rows.push_back(fmt::format("  [{}] to [{}] are 0", first, end - 1));
      continue;
    }
    end = std::min(first + columns, count);
    rows.push_back(std::string(margin, ' ') + index_row(first, end, width));
    for (const Panel& panel : panels)
      rows.push_back(fmt::format("{:{}}", margin == 0 ? "" : "  " + panel.heading, margin) +
                     cell_row(panel.cells, first, end, width));
  }
  return rows;
}

/// One row for each index but the last. The panels lie side by side if they fit.
Rows matrix_rows(const std::vector<Panel>& panels, const std::vector<std::uint64_t>& extents, std::size_t width) {
  const std::uint64_t columns = extents.back(), row_count = panels[0].cells.size() / columns;
  const std::vector<std::uint64_t> outer(extents.begin(), extents.end() - 1);
  const std::size_t margin = 2 + element_name("", outer, row_count - 1).size();
  const std::size_t panel_width = std::max<std::size_t>(columns * width, 10);
  if (panels.size() > 1 && margin + 2 * panel_width + 3 > kScreenWidth) {
    Rows rows = matrix_rows({panels[0]}, extents, width);
    std::ranges::move(matrix_rows({panels[1]}, extents, width), std::back_inserter(rows));
    return rows;
  }
  const auto row_of = [&](const std::string& label, const std::function<std::string(const Panel&)>& part) {
    std::string row = fmt::format("{:>{}}", label, margin);
    for (const Panel& panel : panels)
      row += fmt::format("{}{:{}}", &panel == panels.data() ? "" : " | ", part(panel), panel_width);
    return row;
  };
  Rows rows;
  if (!panels[0].heading.empty()) rows.push_back(row_of("", [](const Panel& panel) { return " " + panel.heading; }));
  rows.push_back(row_of("", [&](const Panel& /*panel*/) { return index_row(0, columns, width); }));
  for (std::uint64_t row = 0; row < row_count; ++row) {
    if (row > 0 && outer.size() > 1 && row % outer.back() == 0) rows.emplace_back();
    rows.push_back(row_of(element_name("", outer, row), [&](const Panel& panel) {
      return cell_row(panel.cells, row * columns, (row + 1) * columns, width);
    }));
  }
  return rows;
}

std::string with_wrong_cells_red(const std::string& row) {
  std::string text;
  for (std::size_t at = 0; at < row.size();) {
    const std::size_t end = std::min(row.find(' ', at + 1), row.size());
    const std::string word = row.substr(at, end - at);
    text += word.ends_with(kWrongMark) ? "\x1b[1;31m" + word + "\x1b[0m" : word;
    at = end;
  }
  return text;
}

std::string array_text(const ArrayOutcome& array, const std::string& remark, const std::vector<Panel>& panels,
                       bool colour) {
  std::string shape;
  for (const std::uint64_t extent : array.extents) shape += (shape.empty() ? "" : " by ") + std::to_string(extent);
  std::string text =
      array.name == kReturnValue ? "the return value" + remark : fmt::format("{} ({}){}", array.name, shape, remark);
  if (!fits_on_screen(array.extents)) return text + ", is too large to show\n\n";
  text += ":\n";
  for (std::string row : array.extents.size() > 1
                             ? matrix_rows(panels, array.extents, cell_width(panels, array.extents.back()))
                             : vector_rows(panels)) {
    row.erase(row.find_last_not_of(' ') + 1);
    text += (colour ? with_wrong_cells_red(row) : row) + "\n";
  }
  return text + "\n";
}

std::string result_text(const ArrayOutcome& array, bool colour) {
  const int digits = digits_for(array);
  const bool is_shown = fits_on_screen(array.extents);
  std::vector<Panel> panels;
  if (is_shown && array.expected.size() > 0) panels.push_back({"expected", cells_of(array.expected, digits)});
  if (is_shown) panels.push_back({"actual", cells_of(array.actual, digits, array.states)});
  std::string remark = ", a result";
  const auto has = [&](ElementState state) { return is_shown && std::ranges::count(array.states, state) > 0; };
  if (has(ElementState::wrong) || has(ElementState::unwritten)) remark += "; * marks a wrong element";
  if (has(ElementState::unwritten)) remark += ", and ? one that has no value";
  if (has(ElementState::not_compared)) remark += "; not every element is compared in its place";
  return array_text(array, remark, panels, colour);
}

}  // namespace

bool fits_on_screen(const std::vector<std::uint64_t>& extents) {
  const double count = std::accumulate(extents.begin(), extents.end(), 1.0, std::multiplies<double>());
  return count >= 1 && count <= kMostShownElements && (extents.size() < 2 || extents.back() <= kMostShownColumns);
}

std::string matrices_text(const std::vector<ArrayOutcome>& arrays, bool colour) {
  std::string text;
  for (const ArrayOutcome& array : arrays) {
    if (array.starting.size() == 0) continue;
    const Cells cells = fits_on_screen(array.extents) ? cells_of(array.starting, kFewestDigits) : Cells();
    text += array_text(array, array.actual.size() == 0 ? ", an input" : ", as it arrives", {{"", cells}}, colour);
  }
  for (const ArrayOutcome& array : arrays) {
    if (array.actual.size() > 0) text += result_text(array, colour);
  }
  return text;
}

}  // namespace gridmark
