#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "cuda/ptx/module.h"

namespace gridmark::ptx {

/// Splits PTX into words (names, dotted opcodes, numbers), strings and punctuation, with one token of lookahead.
class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text) { advance(); }

  /// Empty at the end of the text.
  std::string_view peek() const { return token_; }
  bool at_number() const { return !token_.empty() && token_[0] >= '0' && token_[0] <= '9'; }

  /// These throw SyntaxError at the end of the text, or if the token is not what they need.
  std::string_view take();
  std::string_view take_word();
  std::uint64_t take_integer();
  /// An integer, float or double, with an optional minus sign.
  Operand take_number();
  void expect(std::string_view token);

  bool accept(std::string_view token);
  void skip_past(std::string_view token);
  [[noreturn]] void fail(const std::string& what) const;

 private:
  void advance();
  void skip_blanks();

  std::string_view text_;
  std::size_t position_ = 0;
  std::string_view token_;
};

}  // namespace gridmark::ptx
