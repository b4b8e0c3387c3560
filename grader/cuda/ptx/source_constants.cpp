#include "cuda/ptx/source_constants.h"

#include <algorithm>
#include <charconv>
#include <utility>

namespace gridmark::ptx {
namespace {

constexpr std::size_t kLongestExpression = 64;

/// The place of the last of these operators that is binary and outside parentheses, or 0.
std::size_t last_operator(SourceTokens tokens, std::initializer_list<std::string_view> operators) {
  int depth = 0;
  for (std::size_t at = tokens.size() - 1; at > 0; --at) {
    depth += static_cast<int>(tokens[at].text == ")") - static_cast<int>(tokens[at].text == "(");
    if (depth == 0 && tokens[at].is_any(operators) && !tokens[at - 1].is_any({"+", "-", "*"})) return at;
  }
  return 0;
}

std::optional<std::int32_t> combined(std::int64_t left, std::string_view sign, std::int64_t right) {
  const std::int64_t value = sign == "*" ? left * right : left + (sign == "+" ? right : -right);
  return std::in_range<std::int32_t>(value) ? std::optional<std::int32_t>(value) : std::nullopt;
}

}  // namespace

void SourceConstants::declare(SourceTokens statement) {
  const auto is_const = [](const SourceToken& token) { return token.is_any({"const", "constexpr"}); };
  if (std::ranges::none_of(statement, is_const)) return;
  for (std::size_t start = 1, end = 1; end < statement.size(); ++end) {
    if (statement[end].text == "=") start = end + 1;
    if (start == 1 || !statement[end].is_any({",", ";"})) continue;
    values_[statement[start - 2].text] = value_of(statement.subspan(start, end - start));
    start = 1;
  }
}

std::optional<std::int32_t> SourceConstants::value_of(SourceTokens expression) const {
  if (expression.empty() || expression.size() > kLongestExpression) return std::nullopt;
  std::size_t at = last_operator(expression, {"+", "-"});
  if (at == 0) at = last_operator(expression, {"*"});
  if (at == 0) return operand_value(expression);
  const auto left = value_of(expression.first(at)), right = value_of(expression.subspan(at + 1));
  return left && right ? combined(*left, expression[at].text, *right) : std::nullopt;
}

std::optional<std::int32_t> SourceConstants::operand_value(SourceTokens operand) const {
  const std::string_view text = operand[0].text;
  if (text == "(" && operand.back().text == ")") return value_of(operand.subspan(1, operand.size() - 2));
  if (text == "-") {
    const std::optional<std::int32_t> value = value_of(operand.subspan(1));
    return value ? combined(0, "-", *value) : value;
  }
  if (operand.size() != 1) return std::nullopt;
  if (const auto named = values_.find(text); named != values_.end()) return named->second;
  std::int32_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

}  // namespace gridmark::ptx
