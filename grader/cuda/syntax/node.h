// The syntax of a program as its author wrote it, with its macros unexpanded. It serves advice alone, and never decides
// whether code is right. So the parser knows only the C++ of ordinary kernels, and keeps the rest as `unknown` nodes.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string_view>
#include <vector>

namespace gridmark::syntax {

/// Each comment gives a node's word, and then its children.
enum class Kind : std::uint8_t {
  absent,   ///< a part that was left out, such as an `else`
  unknown,  ///< code that was not understood
  list,     ///< ; the items
  name,     ///< the name, with its scopes and template arguments
  number,
  literal,
  member,       ///< the member's name; the object
  call,         ///< the function's name; the arguments
  launch,       ///< the kernel's name; a list of what is in <<< >>>, and a list of the arguments
  subscript,    ///< ; the array and the index
  prefix,       ///< the operator; the operand
  postfix,      ///< the same
  binary,       ///< the operator; its two operands
  assignment,   ///< the same
  conditional,  ///< ; the condition and the two values
  cast,         ///< the type; the operand
  parentheses,  ///< ; what is in them
  size_of,      ///< what is measured
  block,        ///< ; the statements
  empty_statement,
  expression_statement,  ///< ; the expression
  if_statement,          ///< ; the condition and the two branches
  loop,                  ///< its keyword; the start, the condition, the step and the body
  jump,                  ///< its keyword; the value that is returned
  declaration,           ///< the type, with its qualifiers; the declarators
  declarator,            ///< the name; a list of the extents, and the initialiser
  function,              ///< the name; a list of the parameters' declarations, and the body
  macro,                 ///< the name; the same list, or `absent`, and the body
};

/// `word` and `text` point into the program's text, so they also say where the node is.
struct Node {
  Kind kind = Kind::absent;
  std::string_view word, text;
  int line = 0;  ///< on which its text starts
  std::vector<Node> children;
  const Node* parent = nullptr;

  const Node& operator[](std::size_t child) const { return children.at(child); }
  bool is(Kind wanted, std::initializer_list<std::string_view> words) const;
  bool is_absent() const { return kind == Kind::absent; }
  const char* begin() const { return text.data(); }
  const char* end() const { return text.data() + text.size(); }
  bool holds(const Node& inner) const { return begin() <= inner.begin() && inner.end() <= end(); }
  bool precedes(const Node& other) const { return end() <= other.begin(); }
  /// The text before its word: a function's qualifiers and type, or a declarator's stars.
  std::string_view lead() const { return {begin(), word.data()}; }

  /// The nearest node of this kind around it. Null if there is none.
  const Node* enclosing(Kind wanted) const;
  /// The statement that it is, or is part of. Null in a macro.
  const Node* statement() const;
  /// The node itself, inside any parentheses and casts.
  const Node& bare() const;
  /// This node and all within it, in the order of the text.
  std::vector<const Node*> all() const;
  std::vector<const Node*> all(Kind wanted) const;
  bool any(const std::function<bool(const Node&)>& fits) const;
};

using Nodes = std::vector<const Node*>;

/// Whether `text` has `word` as a whole name.
bool has_word(std::string_view text, std::string_view word);

/// How tightly a binary operator binds, from 1 for the comma. 0 if `word` is no such operator.
int precedence(std::string_view word);

}  // namespace gridmark::syntax
