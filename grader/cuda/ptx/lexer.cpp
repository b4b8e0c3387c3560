#include "cuda/ptx/lexer.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <charconv>

namespace gridmark::ptx {
namespace {

bool in_word(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '$' || letter == '%' ||
         letter == '.';
}

template <class T, class... Base>
bool read_whole(std::string_view digits, T& value, Base... base) {
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base...);
  return error == std::errc() && end == digits.data() + digits.size();
}

}  // namespace

void Lexer::skip_blanks() {
  while (position_ < text_.size()) {
    const std::string_view rest = text_.substr(position_);
    if (static_cast<unsigned char>(rest[0]) <= ' ') {
      ++position_;
    } else if (rest.starts_with("//")) {
      position_ += std::min(rest.find('\n'), rest.size());
    } else if (rest.starts_with("/*")) {
      position_ += std::min(rest.find("*/", 2), rest.size() - 2) + 2;
    } else {
      return;
    }
  }
}

void Lexer::advance() {
  skip_blanks();
  const std::size_t start = position_;
  const auto at = [&](std::size_t index) { return index < text_.size() ? text_[index] : '\0'; };
  if (at(start) == '"') {
    position_ = std::min(text_.find('"', start + 1), text_.size() - 1) + 1;
  } else if (in_word(at(start))) {
    const bool directive = at(start) == '.';  // `.reg.b32` is two directives, `add.s32` one opcode
    const bool decimal = std::isdigit(static_cast<unsigned char>(at(start))) != 0 && in_word(at(start + 1)) &&
                         std::isalpha(static_cast<unsigned char>(at(start + 1))) == 0;
    for (++position_;; ++position_) {
      const char letter = at(position_);
      const bool exponent_sign = decimal && (letter == '-' || letter == '+') && std::tolower(at(position_ - 1)) == 'e';
      if (letter == ':' && at(position_ + 1) == ':') {
        ++position_;
      } else if ((!in_word(letter) && !exponent_sign) || (directive && letter == '.')) {
        break;
      }
    }
  } else if (start < text_.size()) {
    ++position_;
  }
  token_ = text_.substr(start, position_ - start);
}

std::string_view Lexer::take() {
  if (token_.empty()) fail("the text ends early");
  const std::string_view token = token_;
  advance();
  return token;
}

std::string_view Lexer::take_word() {
  if (token_.empty() || !in_word(token_[0])) fail("expected a name");
  return take();
}

Operand Lexer::take_number() {
  const bool negative = accept("-");
  if (!at_number()) fail("expected a number");
  std::string_view digits = token_;
  Operand number;
  const int prefix = digits.size() > 2 && digits[0] == '0' ? std::tolower(digits[1]) : 0;
  bool valid = false;
  if (prefix == 'f' || prefix == 'd') {
    number.kind = prefix == 'f' ? Operand::Kind::single : Operand::Kind::real;
    valid = read_whole(digits.substr(2), number.bits, 16);
    if (negative) number.bits ^= std::uint64_t{1} << (prefix == 'f' ? 31 : 63);
  } else if (prefix != 'x' && digits.find_first_of(".eE") != std::string_view::npos) {
    double value = 0;
    valid = read_whole(digits, value);
    number.kind = Operand::Kind::real;
    number.bits = std::bit_cast<std::uint64_t>(negative ? -value : value);
  } else {
    if (digits.ends_with('U')) digits.remove_suffix(1);
    if (prefix == 'x' || prefix == 'b') {
      valid = read_whole(digits.substr(2), number.bits, prefix == 'x' ? 16 : 2);
    } else {
      valid = read_whole(digits, number.bits, digits[0] == '0' ? 8 : 10);
    }
    if (negative) number.bits = 0 - number.bits;
  }
  if (!valid) fail("expected a number");
  advance();
  return number;
}

std::uint64_t Lexer::take_integer() {
  const Operand number = take_number();
  if (number.kind != Operand::Kind::integer) fail("expected an integer");
  return number.bits;
}

void Lexer::expect(std::string_view token) {
  if (!accept(token)) fail(fmt::format("expected `{}`", token));
}

bool Lexer::accept(std::string_view token) {
  if (token_ != token) return false;
  advance();
  return true;
}

void Lexer::skip_past(std::string_view token) {
  while (take() != token) {
  }
}

void Lexer::fail(const std::string& what) const {
  const auto line = 1 + std::ranges::count(text_.substr(0, position_), '\n');
  throw SyntaxError(fmt::format("line {}: {} at `{}`", line, what, token_.substr(0, 60)));
}

}  // namespace gridmark::ptx
