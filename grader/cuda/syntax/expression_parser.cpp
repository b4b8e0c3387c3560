#include "cuda/syntax/expression_parser.h"

namespace gridmark::syntax {
namespace {

constexpr int kDeepestNesting = 200;
constexpr int kLowestBinary = 4;

}  // namespace

void ExpressionParser::Nesting::deepen() {
  if (parser_.depth_ >= kDeepestNesting) throw NotUnderstood();
  ++parser_.depth_;
}

bool ExpressionParser::is_type_word(const Token& token) {
  return token.is_any({"void", "bool", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "auto",
                       "uint", "half", "__half"}) ||
         token.text.ends_with("_t");
}

const Token& ExpressionParser::next() {
  if (is_at_end()) throw NotUnderstood();
  return tokens_[at_++];
}

bool ExpressionParser::take(std::string_view text) {
  if (peek().text != text) return false;
  ++at_;
  return true;
}

void ExpressionParser::expect(std::string_view text) {
  if (!take(text)) throw NotUnderstood();
}

void ExpressionParser::skip_brackets() {
  int open = 0;
  do {
    const Token& token = next();
    open += token.is_any({"(", "[", "{"}) ? 1 : token.is_any({")", "]", "}"}) ? -1 : 0;
  } while (open > 0 && !is_at_end());
}

std::size_t ExpressionParser::template_tokens(bool is_type) const {
  int open = 0;
  for (std::size_t ahead = 0; peek().text == "<"; ++ahead) {
    const Token& token = peek(ahead);
    open += token.text == "<" ? 1 : token.is_any({">", ">>"}) ? -static_cast<int>(token.text.size()) : 0;
    if (open == 0) return is_type || peek(ahead + 1).is_any({"(", "<<<", "::"}) ? ahead + 1 : 0;
    const bool fits = token.kind == Token::Kind::name || token.kind == Token::Kind::number ||
                      token.is_any({"<", ">", ">>", ",", "::", "*", "&", "+", "-", "/"});
    if (open < 0 || !fits) break;
  }
  return 0;
}

void ExpressionParser::skip_name(bool is_type) {
  take("::");
  do {
    if (next().kind != Token::Kind::name) throw NotUnderstood();
    at_ += template_tokens(is_type);
  } while (take("::"));
}

std::string_view ExpressionParser::text_from(std::size_t first) const {
  if (at_ <= first) return tokens_[first].text.substr(0, 0);
  const std::string_view last = tokens_[at_ - 1].text;
  return {tokens_[first].text.data(), last.data() + last.size()};
}

Node ExpressionParser::list(std::string_view close) {
  const std::size_t first = at_;
  next();
  std::vector<Node> items;
  while (!take(close)) {
    items.push_back(operand());
    if (peek().text != close) expect(",");
  }
  Node node = made(Kind::list, {}, first);
  node.children = std::move(items);
  return node;
}

Node ExpressionParser::expression() {
  const std::size_t first = at_;
  Nesting nesting(*this);
  Node left = operand();
  for (; peek().text == ","; nesting.deepen()) {
    const std::string_view comma = next().text;
    Node right = operand();
    left = made(Kind::binary, comma, first, std::move(left), std::move(right));
  }
  return left;
}

Node ExpressionParser::operand() {
  const std::size_t first = at_;
  const Nesting nesting(*this);
  Node left = binary(kLowestBinary);
  if (take("?")) {
    Node yes = expression();
    expect(":");
    Node no = operand();
    return made(Kind::conditional, {}, first, std::move(left), std::move(yes), std::move(no));
  }
  if (!peek().is_any({"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="})) return left;
  const std::string_view word = next().text;
  Node right = operand();
  return made(Kind::assignment, word, first, std::move(left), std::move(right));
}

Node ExpressionParser::binary(int lowest) {
  const std::size_t first = at_;
  Nesting nesting(*this);
  Node left = unary();
  for (; precedence(peek().text) >= lowest; nesting.deepen()) {
    const std::string_view word = next().text;
    Node right = binary(precedence(word) + 1);
    left = made(Kind::binary, word, first, std::move(left), std::move(right));
  }
  return left;
}

bool ExpressionParser::is_at_cast() const {
  if (peek().text != "(" || peek(1).kind != Token::Kind::name) return false;
  std::size_t close = 2;
  while (peek(close).kind == Token::Kind::name || peek(close).text == "::") ++close;
  while (peek(close).is_any({"*", "&"})) ++close;
  if (peek(close).text != ")") return false;
  const Token::Kind after = peek(close + 1).kind;
  return is_type_word(peek(close - 1)) || peek(close - 1).is_any({"*", "&"}) || after == Token::Kind::name ||
         after == Token::Kind::number;
}

Node ExpressionParser::unary() {
  const std::size_t first = at_;
  const Nesting nesting(*this);
  if (peek().is_any({"+", "-", "!", "~", "*", "&", "++", "--"})) {
    const std::string_view word = next().text;
    Node inner = unary();
    return made(Kind::prefix, word, first, std::move(inner));
  }
  if (take("sizeof")) {
    if (peek().text != "(") {
      const Node measured = unary();
      return made(Kind::size_of, measured.text, first);
    }
    skip_brackets();
    const std::string_view inner = text_from(first + 2);
    return made(Kind::size_of, inner.substr(0, inner.size() - 1), first);
  }
  if (!is_at_cast()) return postfix();
  while (peek().text != ")") next();
  const std::string_view type = text_from(first + 1);
  next();
  Node inner = unary();
  return made(Kind::cast, type, first, std::move(inner));
}

Node ExpressionParser::postfix() {
  const std::size_t first = at_;
  Nesting nesting(*this);
  for (Node left = primary();; nesting.deepen()) {
    const std::string_view word = left.text;
    if (peek().text == "(" || (peek().text == "{" && word == "dim3")) {
      const bool is_cast =
          left.kind == Kind::name &&
          (is_type_word(tokens_[first]) || word.starts_with("static_cast<") || word.starts_with("reinterpret_cast<")) &&
          !word.starts_with("cuda");
      Node arguments = list(peek().text == "(" ? ")" : "}");
      left = made(is_cast && arguments.children.size() == 1 ? Kind::cast : Kind::call, word, first);
      left.children = std::move(arguments.children);
    } else if (peek().text == "<<<") {
      Node configuration = list(">>>");
      if (peek().text != "(" || configuration.children.size() < 2) throw NotUnderstood();
      Node arguments = list(")");
      left = made(Kind::launch, word, first, std::move(configuration), std::move(arguments));
    } else if (take("[")) {
      Node index = expression();
      expect("]");
      left = made(Kind::subscript, {}, first, std::move(left), std::move(index));
    } else if (take(".") || take("->")) {
      const std::string_view member = next().text;
      left = made(Kind::member, member, first, std::move(left));
    } else if (peek().is_any({"++", "--"})) {
      const std::string_view step = next().text;
      left = made(Kind::postfix, step, first, std::move(left));
    } else {
      return left;
    }
  }
}

Node ExpressionParser::primary() {
  const std::size_t first = at_;
  if (peek().kind == Token::Kind::number) {
    const std::string_view digits = next().text;
    return made(Kind::number, digits, first);
  }
  if (peek().kind == Token::Kind::literal) {
    while (peek().kind == Token::Kind::literal) next();
    return made(Kind::literal, text_from(first), first);
  }
  if (take("(")) {
    Node inner = expression();
    expect(")");
    return made(Kind::parentheses, {}, first, std::move(inner));
  }
  if (peek().text == "{") return list("}");
  if (peek().text == "[") {  // a lambda
    while (peek().text != "{") skip_brackets();
    skip_brackets();
    return made(Kind::unknown, {}, first);
  }
  skip_name(false);
  return made(Kind::name, text_from(first), first);
}

}  // namespace gridmark::syntax
