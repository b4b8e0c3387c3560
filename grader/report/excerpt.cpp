#include "report/excerpt.h"

#include <algorithm>
#include <cctype>
#include <tuple>

#include "support/text.h"

namespace gridmark {
namespace {

constexpr std::size_t kMostQuotedLines = 6;

bool in_name(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_'; }

/// The position just after the subscripts, such as `[i][j]`, that start at `at`.
std::size_t end_of_subscripts(const std::string& text, std::size_t at) {
  for (int depth = 0; at < text.size() && (depth > 0 || text[at] == '['); ++at) {
    depth += text[at] == '[' ? 1 : text[at] == ']' ? -1 : 0;
  }
  return at;
}

/// Underlines `subject` and its subscripts if the line names it exactly once, and otherwise all of the line's code.
void point_at(const std::string& subject, QuotedLine& line) {
  const std::string code = line.text.substr(0, line.text.find("//"));
  std::vector<std::size_t> uses;
  for (std::size_t at = code.find(subject); !subject.empty() && at != std::string::npos;
       at = code.find(subject, at + 1)) {
    if ((at == 0 || !in_name(code[at - 1])) && !in_name(code[at + subject.size()])) uses.push_back(at);
  }
  if (uses.size() == 1) {
    line.from = uses[0];
    line.to = end_of_subscripts(code, uses[0] + subject.size());
  } else {
    line.to = code.find_last_not_of(' ') + 1;
    line.from = std::min(code.find_first_not_of(' '), line.to);
  }
}

std::vector<std::string> plain_lines(const std::string& text) {
  std::string plain = replaced(replaced(without_byte_order_mark(text), "\r", ""), "\t", "    ");
  if (plain.ends_with('\n')) plain.pop_back();
  return split(plain, '\n');
}

}  // namespace

SourceLines source_lines(const Source& source) {
  SourceLines lines{{"", plain_lines(source.text)}};
  for (const auto& [path, text] : source.headers) lines[path] = plain_lines(text);
  return lines;
}

std::vector<QuotedLine> excerpt(const Finding& finding, const SourceLines& lines) {
  std::vector<QuotedLine> quoted;
  std::vector<RelatedLine> places{{finding.line, finding.label, finding.file},
                                  {finding.other_line, finding.other_label, finding.other_file}};
  places.insert(places.end(), finding.related.begin(), finding.related.end());
  for (const RelatedLine& place : places) {
    QuotedLine line{.number = place.line, .label = place.label, .file = place.file};
    const auto file = lines.find(line.file);
    if (file == lines.end() || line.number < 1 || line.number > std::ssize(file->second)) continue;
    const auto same = std::ranges::find_if(
        quoted, [&](const QuotedLine& other) { return other.number == line.number && other.file == line.file; });
    if (same != quoted.end() && &place == &places[1] && !line.label.empty()) same->label += ", and " + line.label;
    if (same != quoted.end() || quoted.size() == kMostQuotedLines) continue;
    line.text = file->second[line.number - 1].substr(0, kLongestQuotedLine);
    point_at(line.label == kCauseLabel ? "" : finding.subject, line);
    quoted.push_back(std::move(line));
  }
  std::ranges::sort(quoted, {}, [&](const QuotedLine& line) {
    return std::tuple(line.file != finding.file, line.file, line.number);
  });
  return quoted;
}

}  // namespace gridmark
