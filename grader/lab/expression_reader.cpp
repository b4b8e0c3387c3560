#include "lab/expression_reader.h"

#include <fmt/format.h>

#include <cctype>

#include "support/text.h"

namespace gridmark {
namespace {

constexpr std::size_t kLongestExpression = 200, kMostTerms = 1000;
constexpr std::int64_t kLargestWhole = std::int64_t{1} << 53;

class ExpressionReader {
 public:
  ExpressionReader(const YamlField& field, const std::vector<Argument>& arguments)
      : field_(field), arguments_(arguments), text_(field.text()) {}

  Expression read() {
    if (text_.size() > kLongestExpression)
      field_.fail(fmt::format("an expression may have at most {} characters", kLongestExpression));
    expression_.terms.clear();
    sum();
    if (next() != '\0') fail(fmt::format("`{}` is not expected there", text_.substr(at_)));
    if (expression_.terms.size() > kMostTerms) fail("with the values that it names written out, it is too long");
    return expression_;
  }

 private:
  using Operation = Expression::Operation;

  [[noreturn]] void fail(const std::string& why) const { field_.fail(fmt::format("in `{}`, {}", text_, why)); }

  char next() {
    while (text_[at_] == ' ') ++at_;
    return text_[at_];
  }
  bool take(char letter) {
    if (next() != letter) return false;
    ++at_;
    return true;
  }
  void expect(char letter) {
    if (!take(letter))
      fail(fmt::format("a `{}` is missing; inside [ ], an expression with a comma needs quotes", letter));
  }
  void emit(Operation operation) { expression_.terms.push_back({operation}); }

  void sum() {
    product();
    for (char sign = next(); take('+') || take('-'); sign = next()) {
      product();
      emit(sign == '+' ? Operation::add : Operation::subtract);
    }
  }

  void product() {
    factor();
    for (char sign = next(); take('*') || take('/') || take('%'); sign = next()) {
      factor();
      emit(sign == '*' ? Operation::multiply : sign == '/' ? Operation::divide : Operation::remainder);
    }
  }

  void factor() {
    if (take('(')) {
      sum();
      return expect(')');
    }
    if (take('-')) {
      emit(Operation::constant);
      factor();
      return emit(Operation::subtract);
    }
    const std::size_t start = at_;
    while (std::isalnum(static_cast<unsigned char>(text_[at_])) != 0 || text_[at_] == '_' || text_[at_] == '.') ++at_;
    const std::string word = text_.substr(start, at_ - start);
    if (word.empty()) fail("a number or a name is missing");
    if (std::isdigit(static_cast<unsigned char>(word[0])) != 0) {
      if (word.find_first_not_of("0123456789") != std::string::npos)
        fail(fmt::format("`{}` is not a whole number", word));
      return expression_.terms.push_back({Operation::constant, std::stod(word)});
    }
    if ((word != "min" && word != "max") || !take('(')) return name(word);
    sum();
    expect(',');
    sum();
    expect(')');
    emit(word == "min" ? Operation::least : Operation::most);
  }

  void name(const std::string& word) {
    std::vector<std::string> names;
    for (std::size_t i = 0; i < arguments_.size(); ++i) {
      const Argument& argument = arguments_[i];
      if (argument.is_array() || !is_integer(argument.type)) continue;
      names.push_back(argument.name);
      if (argument.name != word) continue;
      const Expression named = argument.derived.value_or(Expression::of_argument(i));
      expression_.terms.insert(expression_.terms.end(), named.terms.begin(), named.terms.end());
      return;
    }
    fail(fmt::format("`{}` is not an integer argument{}", word, suggestion(word, names)));
  }

  const YamlField& field_;
  const std::vector<Argument>& arguments_;
  std::string text_;
  std::size_t at_ = 0;
  Expression expression_;
};

}  // namespace

Expression read_expression(const YamlField& field, const std::vector<Argument>& arguments) {
  if (field.is_number()) return static_cast<double>(field.integer(-kLargestWhole, kLargestWhole));
  return ExpressionReader(field, arguments).read();
}

}  // namespace gridmark
