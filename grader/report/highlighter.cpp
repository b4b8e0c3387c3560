#include "report/highlighter.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <string>

namespace gridmark {
namespace {

bool is_keyword(std::string_view word) {
  constexpr auto kKeywords = std::to_array<std::string_view>(
      {"auto",     "bool",      "break",  "case",   "char",     "class",  "const",  "constexpr", "continue",
       "do",       "double",    "else",   "extern", "float",    "for",    "if",     "inline",    "int",
       "long",     "namespace", "return", "short",  "sizeof",   "static", "struct", "switch",    "template",
       "typename", "unsigned",  "using",  "void",   "volatile", "while"});
  return std::ranges::count(kKeywords, word) > 0 || word.starts_with("__") || word.starts_with('#');
}

/// The length of the word, the quoted text or the single byte with which `rest` starts.
std::size_t token_length(std::string_view rest) {
  const auto in_word = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  if (rest[0] == '#' || in_word(rest[0])) return std::find_if_not(rest.begin() + 1, rest.end(), in_word) - rest.begin();
  if (rest[0] != '"' && rest[0] != '\'') return 1;
  for (std::size_t at = 1; at < rest.size(); at += rest[at] == '\\' ? 2 : 1) {
    if (rest[at] == rest[0]) return at + 1;
  }
  return 1;
}

}  // namespace

View Highlighter::pieces(std::string_view line) {
  View pieces = View::array();
  std::string plain;
  const auto end_plain = [&] {
    if (!plain.empty()) pieces.push_back({{"token", ""}, {"text", plain}});
    plain.clear();
  };
  while (!line.empty()) {
    const bool is_comment = in_comment_ || line.starts_with("/*") || line.starts_with("//");
    std::size_t length = is_comment ? line.size() : token_length(line);
    if (in_comment_ || line.starts_with("/*")) {
      const std::size_t end = line.find("*/", in_comment_ ? 0 : 2);
      in_comment_ = end == std::string_view::npos;
      if (!in_comment_) length = end + 2;
    }
    const std::string_view text = line.substr(0, length);
    line.remove_prefix(length);
    if (is_comment || is_keyword(text)) {
      end_plain();
      pieces.push_back({{"token", is_comment ? "comment" : "keyword"}, {"text", text}});
    } else {
      plain += text;
    }
  }
  end_plain();
  return pieces;
}

}  // namespace gridmark
