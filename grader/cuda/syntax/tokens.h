#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

namespace gridmark::syntax {

struct Token {
  enum class Kind : std::uint8_t { name, number, literal, punctuation, end };

  Kind kind = Kind::end;
  std::string_view text;
  int line = 0;

  bool is_any(std::initializer_list<std::string_view> texts) const;
};

/// The tokens of C++ as it is written, before preprocessing. Each list ends with a token of kind `end`.
struct Tokens {
  std::vector<Token> code;                 ///< without the directives, and without what `#if 0` leaves out
  std::vector<std::vector<Token>> macros;  ///< what follows each `#define`
};

Tokens tokens_of(std::string_view text);

}  // namespace gridmark::syntax
