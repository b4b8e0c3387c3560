#include "evidence/line_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <set>
#include <utility>

#include "support/text.h"

namespace gridmark {
namespace {

/// Takes `words` and the number after them off the front of `text`. Returns 0, and takes nothing, if they are not
/// there.
int take_number_after(std::string_view words, std::string_view& text) {
  if (!text.starts_with(words)) return 0;
  int number = 0;
  const char* const end = std::from_chars(text.data() + words.size(), text.data() + text.size(), number).ptr;
  if (number <= 0) return 0;
  text.remove_prefix(end - text.data());
  return number;
}

/// Where a text also speaks of other files, `names_main` has it name the main file too.
std::string line_words(const LineTable& table, int number, bool names_main) {
  const auto [file, line] = table.place_of(number);
  if (file.empty() && !names_main) return fmt::format("line {}", number);
  return fmt::format("line {} of {}", line, file.empty() ? table.files[0].path : file);
}

std::string rewritten(std::string_view text, const LineTable& table, bool names_main) {
  std::string result;
  bool is_quoted = false;  // the program's own text is in backquotes
  while (!text.empty()) {
    const bool starts_word = !is_quoted && (result.empty() || result.back() < 'a' || result.back() > 'z');
    std::string_view rest = text;
    const int only = take_number_after("line ", rest);
    const int first = only == 0 ? take_number_after("lines ", rest) : 0, second = take_number_after(" and ", rest);
    if (starts_word && only != 0) {
      result += line_words(table, take_number_after("line ", text), names_main);
    } else if (starts_word && first != 0 && second != 0 &&
               (names_main || !table.place_of(std::max(first, second)).file.empty())) {
      result += line_words(table, first, true) + " and " + line_words(table, second, true);
      text = rest;
    } else {
      is_quoted = is_quoted != (text[0] == '`');
      result += text[0];
      text.remove_prefix(1);
    }
  }
  return result;
}

}  // namespace

void LineTable::add(std::string path, std::string_view text) {
  // A compiler also ends a line at a carriage return that stands alone.
  const std::string ends = replaced(std::string(text), "\r\n", "\n");
  files.push_back(
      {std::move(path), 1 + static_cast<int>(std::ranges::count(ends, '\n') + std::ranges::count(ends, '\r'))});
}

int LineTable::number_in(std::string_view path, int line) const {
  std::string relative = std::filesystem::path(path).lexically_normal();
  if (relative.starts_with('/')) {
    const std::size_t at = relative.find("/" + folder + "/");
    if (at == std::string::npos) return 0;
    relative.erase(0, at + folder.size() + 2);
  }
  return files.empty() || relative.empty() ? 0 : number_of({relative, line});
}

int LineTable::number_of(const FileLine& place) const {
  if (files.empty()) return place.file.empty() ? place.line : 0;
  int before = 0;
  for (const auto& [path, lines] : files) {
    if (place.file.empty() || place.file == path)
      return place.line > 0 && place.line <= lines ? before + place.line : 0;
    before += lines;
  }
  return 0;
}

FileLine LineTable::place_of(int number) const {
  int line = number;
  for (std::size_t i = 0; i < files.size(); line -= files[i++].lines) {
    if (line <= files[i].lines) return {i == 0 ? "" : files[i].path, line};
  }
  return {"", number};
}

std::string LineTable::describe(int number) const { return line_words(*this, number, false); }

std::string LineTable::with_files(std::string_view text) const { return rewritten(text, *this, false); }

std::string LineTable::text() const {
  std::string text = folder;
  for (const auto& [path, lines] : files) text += fmt::format("\n{} {}", lines, path);
  return text;
}

LineTable LineTable::from_text(std::string_view text) {
  LineTable table{.folder = std::string(text.substr(0, text.find('\n')))};
  for (const std::string& row : split(text.substr(table.folder.size()), '\n')) {
    if (!row.empty()) table.files.push_back({row.substr(row.find(' ') + 1), number_after(row, "")});
  }
  return table;
}

std::string lines_in_words(const Finding& finding) {
  std::set<FileLine> places{{finding.file, finding.line}, {finding.other_file, finding.other_line}};
  places.erase(FileLine());
  if (places.empty()) return "";
  const FileLine &first = *places.begin(), &last = *places.rbegin();
  const std::string of = last.file.empty() ? "" : " of " + last.file;
  if (first == last) return fmt::format("line {}{}", last.line, of);
  if (first.file == last.file) return fmt::format("lines {} and {}{}", first.line, last.line, of);
  return fmt::format("line {} of {} and line {}{}", first.line, first.file.empty() ? "the main file" : first.file,
                     last.line, of);
}

Finding numbered(Finding finding, const LineTable& table) {
  finding.line = table.number_of({std::exchange(finding.file, {}), finding.line});
  finding.other_line = table.number_of({std::exchange(finding.other_file, {}), finding.other_line});
  return finding;
}

std::vector<Finding> placed(std::vector<Finding> findings, const LineTable& table) {
  for (Finding& finding : findings) {
    const FileLine place = table.place_of(finding.line), other = table.place_of(finding.other_line);
    finding.file = place.file;
    finding.line = place.line;
    finding.other_file = other.file;
    finding.other_line = other.line;
    for (RelatedLine& related : finding.related) {
      const FileLine own = table.place_of(related.line);
      related.file = own.file;
      related.line = own.line;
    }
    // What is said about a compile error already has lines within files.
    if (finding.kind == FindingKind::compile_error) continue;
    for (std::string* text : {&finding.subject, &finding.message, &finding.help, &finding.label, &finding.other_label,
                              &finding.note, &finding.cause}) {
      *text = rewritten(*text, table, !place.file.empty() || !other.file.empty());
    }
  }
  return findings;
}

}  // namespace gridmark
