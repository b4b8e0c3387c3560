#include "judge/hints/edit.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.h"

namespace gridmark::hints {
namespace {

constexpr std::size_t kLongestSummary = 120;

std::vector<Replacement> in_order(const Edit& edit) {
  std::vector<Replacement> sorted = edit.replacements;
  std::ranges::stable_sort(sorted, {},
                           [](const Replacement& own) { return std::pair(own.before.data(), own.before.size()); });
  return sorted;
}

/// A part of the program's text, with the replacements that lie in it.
std::string with_replacements(std::string_view part, const std::vector<Replacement>& sorted) {
  std::string text;
  const char *done = part.data(), *const end = part.data() + part.size();
  for (const auto& [before, after] : sorted) {
    if (before.data() < done || before.data() + before.size() > end) continue;
    text.append(done, before.data()).append(after);
    done = before.data() + before.size();
  }
  return text.append(done, end);
}

int line_at(const causes::Program& program, const char* place) {
  return 1 + static_cast<int>(std::count(program.text().data(), place, '\n'));
}

std::string squeezed(std::string_view code) {
  std::string text;
  for (const char letter : code) {
    const bool is_space = contains(" \t\r\n", {&letter, 1});
    if (!is_space || (!text.empty() && !text.ends_with(' '))) text += is_space ? ' ' : letter;
  }
  return text.ends_with(' ') ? text.substr(0, text.size() - 1) : text;
}

std::string summary_of(const Edit& edit) {
  if (edit.kind == EditKind::add_barrier) return "add `__syncthreads();`";
  if (edit.kind == EditKind::move_barrier) return "move `__syncthreads();`";
  std::string summary;
  for (const Replacement& replacement : in_order(edit)) {
    const std::string before = squeezed(replacement.before), after = squeezed(replacement.after);
    const std::string step = before.empty()  ? fmt::format("add `{}`", after)
                             : after.empty() ? fmt::format("remove `{}`", before)
                                             : fmt::format("`{}` becomes `{}`", before, after);
    if (!contains(summary, step)) summary += (summary.empty() ? "" : "; ") + step;
  }
  return printable(summary.size() > kLongestSummary ? summary.substr(0, kLongestSummary) + "..." : summary);
}

}  // namespace

bool is_consistent(const Edit& edit) {
  const std::vector<Replacement> sorted = in_order(edit);
  return std::ranges::adjacent_find(sorted, [](const Replacement& a, const Replacement& b) {
           return a.before.data() + a.before.size() > b.before.data();
         }) == sorted.end();
}

std::vector<int> lines_of(const Edit& edit, const causes::Program& program) {
  std::vector<int> lines;
  for (const Replacement& replacement : in_order(edit)) {
    const int line = line_at(program, replacement.before.data());
    if (lines.empty() || lines.back() != line) lines.push_back(line);
  }
  return lines;
}

Source edited(const Source& source, const causes::Program& program, const Edit& edit) {
  const std::vector<Replacement> sorted = in_order(edit);
  Source result = source;
  std::string_view rest = program.text();
  const auto take = [&](std::string& text) {
    const std::size_t size = text.size();
    text = with_replacements(rest.substr(0, size), sorted);
    rest.remove_prefix(size + 1);
  };
  take(result.text);
  for (auto& [path, text] : result.headers) take(text);
  return result;
}

Hint hint_of(const Source& source, const causes::Program& program, const Edit& edit) {
  const LineTable table = line_table_of(source);
  const std::string_view text = program.text();
  const std::vector<Replacement> sorted = in_order(edit);
  Hint hint{.kind = edit.kind, .summary = summary_of(edit)};
  for (const int number : lines_of(edit, program)) {
    const auto [file, line] = table.place_of(number);
    if (hint.lines.empty()) hint.file = file;
    if (file == hint.file) hint.lines.push_back(line);
  }
  for (auto next = sorted.begin(); next != sorted.end();) {
    const std::size_t start = text.substr(0, next->before.data() - text.data()).rfind('\n') + 1;
    std::size_t end = 0;
    do end = text.find('\n', next->before.data() + next->before.size() - text.data());
    while (++next != sorted.end() && next->before.data() <= text.data() + end);
    const std::string_view lines = text.substr(start, end - start);
    const auto [file, line] = table.place_of(line_at(program, lines.data()));
    hint.changes.push_back({file, line, std::string(lines), with_replacements(lines, sorted)});
  }
  return hint;
}

}  // namespace gridmark::hints
