#pragma once

#include <exception>
#include <span>

#include "cuda/syntax/node.h"
#include "cuda/syntax/tokens.h"

namespace gridmark::syntax {

class NotUnderstood : public std::exception {};

/// Parses expressions, and throws NotUnderstood at anything else. The parser of statements derives from it.
class ExpressionParser {
 public:
  explicit ExpressionParser(std::span<const Token> tokens) : tokens_(tokens) {}

  Node expression();
  /// An expression with no comma at its top.
  Node operand();

 protected:
  /// Counts one level of nesting while it lives. Trees are walked by recursion, so their depth has a limit.
  class Nesting {
   public:
    explicit Nesting(ExpressionParser& parser) : parser_(parser), outer_(parser.depth_) { deepen(); }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { parser_.depth_ = outer_; }
    void deepen();

   private:
    ExpressionParser& parser_;
    int outer_;
  };

  const Token& peek(std::size_t ahead = 0) const { return tokens_[std::min(at_ + ahead, tokens_.size() - 1)]; }
  bool is_at_end() const { return peek().kind == Token::Kind::end; }
  const Token& next();
  bool take(std::string_view text);
  void expect(std::string_view text);
  /// Moves past the bracket that closes the next token.
  void skip_brackets();
  /// Moves past a name with its scopes and template arguments.
  void skip_name(bool is_type);
  /// The text of the tokens from `first` to the last one taken.
  std::string_view text_from(std::size_t first) const;
  Node absent() const { return {.text = peek().text.substr(0, 0), .line = peek().line}; }
  template <class... Children>
  Node made(Kind kind, std::string_view word, std::size_t first, Children&&... children) const {
    Node node{kind, word, text_from(first), tokens_[first].line};
    (node.children.push_back(std::forward<Children>(children)), ...);
    return node;
  }
  /// The operands between the next token and `close`.
  Node list(std::string_view close);

  static bool is_type_word(const Token& token);

  std::size_t at_ = 0;

 private:
  Node binary(int lowest);
  Node unary();
  Node postfix();
  Node primary();
  /// How many tokens the template arguments that start at the next token have. 0 if it starts none.
  std::size_t template_tokens(bool is_type) const;
  bool is_at_cast() const;

  std::span<const Token> tokens_;
  int depth_ = 0;
};

}  // namespace gridmark::syntax
