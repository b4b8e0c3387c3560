#include "cuda/syntax/parser.h"

#include "cuda/syntax/expression_parser.h"

namespace gridmark::syntax {
namespace {

constexpr std::size_t kMostTokens = 10000;

class StatementParser : public ExpressionParser {
 public:
  using ExpressionParser::ExpressionParser;

  void add_file_scope(std::vector<Node>& items) {
    while (!is_at_end()) {
      if (peek().text == "namespace" && (peek(1).text == "{" || peek(2).text == "{")) {
        at_ += peek(1).text == "{" ? 2 : 3;
      } else if (peek().text == "extern" && peek(1).kind == Token::Kind::literal) {
        at_ += peek(2).text == "{" ? 3 : 2;
      } else if (!take("}") && !take(";")) {
        items.push_back(or_unknown(&StatementParser::function_or_declaration));
      }
    }
  }

  Node macro() {
    const std::string_view name = next().text;
    Node parameters = absent();
    if (peek().text == "(" && peek().text.data() == name.data() + name.size()) parameters = macro_parameters();
    const std::size_t first = at_;
    Node body = or_unknown(&StatementParser::expression);
    if (!is_at_end()) {
      while (!is_at_end()) next();
      body = made(Kind::unknown, {}, first);
    }
    return made(Kind::macro, name, 0, std::move(parameters), std::move(body));
  }

 private:
  Node macro_parameters() {
    const std::size_t first = at_;
    std::vector<Node> parameters;
    while (!is_at_end() && !take(")")) {
      const Token& token = next();
      if (token.kind != Token::Kind::name) continue;
      Node declarator = made(Kind::declarator, token.text, at_ - 1, absent(), absent());
      parameters.push_back(made(Kind::declaration, token.text.substr(0, 0), at_ - 1, std::move(declarator)));
    }
    return with_children(made(Kind::list, {}, first), std::move(parameters));
  }

  static Node with_children(Node node, std::vector<Node> children) {
    node.children = std::move(children);
    return node;
  }

  /// What is not understood reaches to the next semicolon, or to the end of the next braces.
  Node or_unknown(Node (StatementParser::*parse_one)()) {
    const std::size_t first = at_;
    try {
      return (this->*parse_one)();
    } catch (const NotUnderstood&) {
      at_ = first;
    }
    for (bool is_last = false; !is_last && !is_at_end() && (at_ == first || peek().text != "}");) {
      is_last = peek().is_any({";", "{"});
      skip_brackets();
    }
    return made(Kind::unknown, {}, first);
  }

  bool take_qualifier() {
    if (peek().is_any({"__launch_bounds__", "__align__", "alignas", "__attribute__"})) {
      next();
      skip_brackets();
      return true;
    }
    const bool is_qualifier =
        peek().is_any({"const", "constexpr", "static", "extern", "volatile", "inline", "register", "__shared__",
                       "__device__", "__host__", "__global__", "__constant__", "__managed__", "__forceinline__",
                       "__noinline__", "__restrict__", "__restrict"});
    if (is_qualifier) next();
    return is_qualifier;
  }

  std::string_view type() {
    const std::size_t first = at_;
    if (peek().is_any({"using", "typedef", "struct", "class", "enum", "union", "delete", "goto", "case", "throw"}))
      throw NotUnderstood();
    for (bool is_named = false;;) {
      if (take_qualifier()) continue;
      if (is_named && !peek().is_any({"char", "short", "int", "long", "double", "unsigned"})) break;
      skip_name(true);
      is_named = true;
    }
    return text_from(first);
  }

  void skip_stars() {
    while (take("*") || take("&") || take_qualifier()) continue;
  }

  bool is_at_declaration() {
    const std::size_t first = at_;
    if (peek().kind != Token::Kind::name) return false;
    type();
    skip_stars();
    const bool is_declaration = peek().kind == Token::Kind::name && peek(1).is_any({"=", ";", ",", "[", "(", "{"});
    at_ = first;
    return is_declaration;
  }

  Node declarator() {
    const std::size_t first = at_;
    skip_stars();
    // As in `float (*rows)[33]`.
    const bool is_bracketed = peek().text == "(" && peek(1).is_any({"*", "&"}) && take("(");
    skip_stars();
    const std::string_view name = peek().kind == Token::Kind::name ? next().text : peek().text.substr(0, 0);
    if (is_bracketed) expect(")");
    const std::size_t first_extent = at_;
    std::vector<Node> extents;
    while (take("[")) {
      extents.push_back(peek().text == "]" ? absent() : expression());
      expect("]");
    }
    Node shape = with_children(made(Kind::list, {}, first_extent), std::move(extents));
    Node start = take("=") ? operand() : peek().text == "(" ? list(")") : peek().text == "{" ? list("}") : absent();
    return made(Kind::declarator, name, first, std::move(shape), std::move(start));
  }

  Node declaration() {
    const std::size_t first = at_;
    const std::string_view word = type();
    std::vector<Node> declarators;
    do declarators.push_back(declarator());
    while (take(","));
    expect(";");
    return with_children(made(Kind::declaration, word, first), std::move(declarators));
  }

  Node parameters() {
    const std::size_t first = at_;
    std::vector<Node> all;
    for (expect("("); !take(")"); take(",")) {
      const std::size_t start = at_;
      const std::string_view word = type();
      Node parameter = declarator();
      all.push_back(made(Kind::declaration, word, start, std::move(parameter)));
    }
    return with_children(made(Kind::list, {}, first), std::move(all));
  }

  Node function_or_declaration() {
    const std::size_t first = at_;
    if (take("template")) {
      while (!take(">")) next();
    }
    type();
    skip_stars();
    const std::string_view name = next().text;
    const std::size_t open = at_;
    if (peek().text == "(") skip_brackets();
    const bool is_function = at_ > open && peek().text == "{";
    at_ = is_function ? open : first;
    if (!is_function) return declaration();
    Node declared = parameters();
    Node body = statement();
    return made(Kind::function, name, first, std::move(declared), std::move(body));
  }

  Node condition() {
    expect("(");
    Node tested = expression();
    expect(")");
    return tested;
  }

  Node for_loop(std::size_t first, std::string_view word) {
    expect("(");
    Node start = simple_statement();
    Node tested = peek().text == ";" ? absent() : expression();
    expect(";");
    Node step = peek().text == ")" ? absent() : expression();
    expect(")");
    Node body = statement();
    return made(Kind::loop, word, first, std::move(start), std::move(tested), std::move(step), std::move(body));
  }

  Node simple_statement() {
    const std::size_t first = at_;
    if (take(";")) return made(Kind::empty_statement, {}, first);
    if (is_at_declaration()) return declaration();
    Node done = expression();
    expect(";");
    return made(Kind::expression_statement, {}, first, std::move(done));
  }

  Node statement() { return or_unknown(&StatementParser::known_statement); }

  Node known_statement() {
    while (peek().is_any({"case", "default"})) {
      while (next().text != ":") continue;
    }
    const std::size_t first = at_;
    const Nesting nesting(*this);
    const std::string_view word = peek().text;
    if (take("switch")) {
      Node tested = condition(), body = statement();
      return made(Kind::if_statement, word, first, std::move(tested), std::move(body), absent());
    }
    if (take("{")) {
      std::vector<Node> statements;
      while (!is_at_end() && !take("}")) statements.push_back(statement());
      return with_children(made(Kind::block, {}, first), std::move(statements));
    }
    if (take("if")) {
      take("constexpr");
      Node tested = condition(), yes = statement(), no = take("else") ? statement() : absent();
      return made(Kind::if_statement, word, first, std::move(tested), std::move(yes), std::move(no));
    }
    if (take("for")) return for_loop(first, word);
    if (take("while")) {
      Node none = absent(), tested = condition(), body = statement();
      return made(Kind::loop, word, first, none, std::move(tested), none, std::move(body));
    }
    if (take("do")) {
      Node none = absent(), body = statement();
      expect("while");
      Node tested = condition();
      expect(";");
      return made(Kind::loop, word, first, none, std::move(tested), none, std::move(body));
    }
    if (!take("return") && !take("break") && !take("continue")) return simple_statement();
    Node value = peek().text == ";" ? absent() : expression();
    expect(";");
    return made(Kind::jump, word, first, std::move(value));
  }
};

void link_children(Node& node) {
  for (Node& child : node.children) {
    child.parent = &node;
    link_children(child);
  }
}

}  // namespace

void parse(std::string_view text, Node& root) {
  root = {.kind = Kind::block, .text = text, .line = 1};
  const Tokens tokens = tokens_of(text);
  std::size_t count = tokens.code.size();
  for (const std::vector<Token>& macro : tokens.macros) count += macro.size();
  if (count > kMostTokens) return;
  for (const std::vector<Token>& macro : tokens.macros) root.children.push_back(StatementParser(macro).macro());
  StatementParser(tokens.code).add_file_scope(root.children);
  link_children(root);
}

}  // namespace gridmark::syntax
