#include "cuda/compile/source_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.h"

namespace gridmark {
namespace {

constexpr std::string_view kSpace = " \t\r\n\f\v";
constexpr std::size_t kMostWarnings = 10;

/// The length of the string or character literal that `text` starts with. One that is not closed ends with its line.
std::size_t literal_bytes(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != text[0] && text[end] != '\n') end += text[end] == '\\' ? 2 : 1;
  return end + 1;
}

/// Splits the text into comments, literals and single characters. A // comment is taken to end with its line.
template <class Visit>
void for_each_piece(std::string_view text, Visit visit) {
  while (!text.empty()) {
    std::size_t bytes = 1;
    if (text.starts_with("//")) bytes = text.find('\n');
    if (text.starts_with("/*")) bytes = std::min(text.find("*/", 2), text.size()) + 2;
    if (text[0] == '"' || text[0] == '\'') bytes = literal_bytes(text);
    const std::string_view piece = text.substr(0, bytes);
    visit(piece);
    text.remove_prefix(piece.size());
  }
}

/// The // comments that end in a backslash, each up to that backslash.
std::vector<std::string_view> continued_comments(std::string_view text) {
  std::vector<std::string_view> comments;
  for_each_piece(text, [&](std::string_view piece) {
    if (!piece.starts_with("//")) return;
    piece = piece.substr(0, piece.find_last_not_of(kSpace) + 1);
    if (piece.ends_with('\\')) comments.push_back(piece);
  });
  return comments;
}

void add_warnings(const std::string& text, const std::string& header, std::vector<Finding>& warnings) {
  for (const std::string_view comment : continued_comments(text)) {
    const std::size_t end = text.find('\n', comment.data() - text.data());
    if (end == std::string::npos || warnings.size() == kMostWarnings) return;
    if (bare_code(std::string_view(text).substr(end + 1, text.find('\n', end + 1) - end - 1)).empty()) continue;
    const int line = 1 + static_cast<int>(std::count(text.data(), comment.data(), '\n'));
    warnings.push_back({.kind = FindingKind::compile_error,
                        .severity = Severity::warning,
                        .line = header.empty() ? line : 0,
                        .message = fmt::format("the comment on line {}{} ends in a backslash, so it swallows line {}",
                                               line, header.empty() ? "" : " of " + header, line + 1),
                        .help = "that line is not compiled; take the backslash off the end of the comment"});
  }
}

}  // namespace

std::string bare_code(std::string_view text) {
  std::string code;
  for_each_piece(without_byte_order_mark(text), [&](std::string_view piece) {
    if (!piece.starts_with("//") && !piece.starts_with("/*") && !contains(kSpace, piece)) code += piece;
  });
  return code;
}

std::string with_comments_ended(std::string text) {
  for (const std::string_view comment : continued_comments(text)) {
    const bool after_lead_byte = static_cast<unsigned char>(comment[comment.size() - 2]) > 0x80;
    if (after_lead_byte && !is_utf8(comment)) text[&comment.back() - text.data()] = '.';
  }
  return text;
}

std::vector<Finding> swallowed_lines(const Source& source) {
  std::vector<Finding> warnings;
  add_warnings(with_comments_ended(source.text), "", warnings);
  for (const auto& [path, text] : source.headers) add_warnings(with_comments_ended(text), path, warnings);
  return warnings;
}

}  // namespace gridmark
