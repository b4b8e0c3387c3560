#include "cuda/syntax/node.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "support/enum_names.h"

namespace gridmark::syntax {

bool Node::is(Kind wanted, std::initializer_list<std::string_view> words) const {
  return kind == wanted && std::ranges::count(words, word) > 0;
}

const Node* Node::enclosing(Kind wanted) const {
  const Node* outer = parent;
  while (outer != nullptr && outer->kind != wanted) outer = outer->parent;
  return outer;
}

const Node* Node::statement() const {
  using enum Kind;
  const Node* node = this;
  while (node != nullptr &&
         !is_one_of(node->kind, {block, empty_statement, expression_statement, if_statement, loop, jump, declaration}))
    node = node->parent;
  return node;
}

const Node& Node::bare() const { return is_one_of(kind, {Kind::parentheses, Kind::cast}) ? children[0].bare() : *this; }

Nodes Node::all() const {
  Nodes found;
  for (Nodes due{this}; !due.empty();) {
    const Node* node = found.emplace_back(due.back());
    due.pop_back();
    for (auto child = node->children.rbegin(); child != node->children.rend(); ++child) due.push_back(&*child);
  }
  return found;
}

Nodes Node::all(Kind wanted) const {
  Nodes found = all();
  std::erase_if(found, [&](const Node* node) { return node->kind != wanted; });
  return found;
}

bool Node::any(const std::function<bool(const Node&)>& fits) const {
  return fits(*this) || std::ranges::any_of(children, [&](const Node& child) { return child.any(fits); });
}

bool has_word(std::string_view text, std::string_view word) {
  const auto is_in_name = [&](std::size_t at) {
    return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
  };
  for (std::size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    if ((at == 0 || !is_in_name(at - 1)) && !is_in_name(at + word.size())) return true;
  }
  return false;
}

int precedence(std::string_view word) {
  constexpr auto kLevels = std::to_array<std::pair<std::string_view, int>>({{",", 1},
                                                                            {"||", 4},
                                                                            {"&&", 5},
                                                                            {"|", 6},
                                                                            {"^", 7},
                                                                            {"&", 8},
                                                                            {"==", 9},
                                                                            {"!=", 9},
                                                                            {"<", 10},
                                                                            {"<=", 10},
                                                                            {">", 10},
                                                                            {">=", 10},
                                                                            {"<<", 11},
                                                                            {">>", 11},
                                                                            {"+", 12},
                                                                            {"-", 12},
                                                                            {"*", 13},
                                                                            {"/", 13},
                                                                            {"%", 13}});
  const auto* level = std::ranges::find(kLevels, word, &std::pair<std::string_view, int>::first);
  return level != kLevels.end() ? level->second : 0;
}

}  // namespace gridmark::syntax
