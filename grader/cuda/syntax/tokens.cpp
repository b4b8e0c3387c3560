#include "cuda/syntax/tokens.h"

#include <algorithm>
#include <array>
#include <cctype>

namespace gridmark::syntax {
namespace {

constexpr auto kOperators = std::to_array<std::string_view>({"<<<", ">>>", "<<=", ">>=", "->", "::", "++", "--",
                                                             "<<",  ">>",  "<=",  ">=",  "==", "!=", "&&", "||",
                                                             "+=",  "-=",  "*=",  "/=",  "%=", "&=", "|=", "^="});

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_name_letter(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_'; }

std::size_t number_bytes(std::string_view text) {
  std::size_t end = 1;
  const auto is_exponents_sign = [&] {
    return (text[end] == '+' || text[end] == '-') && (text[end - 1] | ' ') == 'e' && !text.starts_with("0x");
  };
  while (end < text.size() &&
         (is_name_letter(text[end]) || text[end] == '.' || text[end] == '\'' || is_exponents_sign()))
    ++end;
  return end;
}

std::size_t literal_bytes(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != text[0] && text[end] != '\n') end += text[end] == '\\' ? 2 : 1;
  return end < text.size() && text[end] == text[0] ? end + 1 : end;
}

Token first_token(std::string_view text, int line) {
  if (is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1])))
    return {Token::Kind::number, text.substr(0, number_bytes(text)), line};
  if (is_name_letter(text[0]))
    return {Token::Kind::name, text.substr(0, std::ranges::find_if_not(text, is_name_letter) - text.begin()), line};
  if (text[0] == '"' || text[0] == '\'') return {Token::Kind::literal, text.substr(0, literal_bytes(text)), line};
  const auto* known = std::ranges::find_if(kOperators, [&](std::string_view word) { return text.starts_with(word); });
  return {Token::Kind::punctuation, text.substr(0, known != kOperators.end() ? known->size() : 1), line};
}

/// The length of the comment, white space or continued line with which `text` starts. A line's end is none of these.
std::size_t blank_bytes(std::string_view text) {
  if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
  if (text.starts_with("\\\n")) return 2;
  if (text.starts_with("\\\r\n")) return 3;
  return text[0] != '\n' && (std::isspace(static_cast<unsigned char>(text[0])) != 0 || (text[0] & 0x80) != 0) ? 1 : 0;
}

/// Sorts the tokens of each line into code and macros.
class LineSorter {
 public:
  void add(std::vector<Token>& line, Token end) {
    if (line.size() > 1 && line[0].text == "#") {
      add_directive(line, end);
    } else if (skipped_depth_ == 0) {
      tokens.code.insert(tokens.code.end(), line.begin(), line.end());
    }
    line.clear();
  }

  Tokens tokens;

 private:
  void add_directive(const std::vector<Token>& line, Token end) {
    const std::string_view word = line[1].text;
    if (skipped_depth_ > 0) {
      if (word.starts_with("if")) ++skipped_depth_;
      if (word == "endif" || (skipped_depth_ == 1 && word.starts_with("el"))) --skipped_depth_;
    } else if (word == "if" && line.size() == 3 && line[2].text == "0") {
      skipped_depth_ = 1;
    } else if (word == "define" && line.size() > 2) {
      tokens.macros.emplace_back(line.begin() + 2, line.end()).push_back(end);
    }
  }

  int skipped_depth_ = 0;
};

}  // namespace

bool Token::is_any(std::initializer_list<std::string_view> texts) const { return std::ranges::count(texts, text) > 0; }

Tokens tokens_of(std::string_view text) {
  LineSorter sorter;
  std::vector<Token> line;
  int number = 1;
  const auto end = [&] { return Token{Token::Kind::end, text.substr(0, 0), number}; };
  while (!text.empty()) {
    std::size_t taken = blank_bytes(text);
    if (text[0] == '\n') {
      sorter.add(line, end());
      taken = 1;
    } else if (taken == 0) {
      taken = line.emplace_back(first_token(text, number)).text.size();
    }
    number += static_cast<int>(std::ranges::count(text.substr(0, taken), '\n'));
    text.remove_prefix(taken);
  }
  sorter.add(line, end());
  sorter.tokens.code.push_back(end());
  return std::move(sorter.tokens);
}

}  // namespace gridmark::syntax
