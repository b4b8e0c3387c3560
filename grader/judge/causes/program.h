#pragma once

#include <map>
#include <string>

#include "cuda/compile/source.h"
#include "cuda/syntax/node.h"

namespace gridmark::causes {

using syntax::has_word;
using syntax::Kind;
using syntax::Node;
using syntax::Nodes;

/// A source's syntax, with each name tied to its declaration. Its lines are numbered as by the source's LineTable.
class Program {
 public:
  /// `entries` name the functions that are called from outside.
  Program(const Source& source, const std::vector<std::string>& entries);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  /// The main file and then the headers, with a newline after each.
  const std::string& text() const { return text_; }
  const Node& root() const { return root_; }
  /// The functions, macros and declarations outside functions that the entries lead to.
  const Nodes& used() const { return used_; }
  /// Their nodes of one kind.
  const Nodes& all(Kind kind) const { return by_kind_[kind]; }
  bool mentions(std::string_view word) const;
  /// Whether no code that may matter went unparsed. Only then can a rule say that the program never does something.
  bool is_understood() const;
  /// Whether every use of an array is a subscript, so that no pointer or function reaches it otherwise.
  bool is_only_subscripted(const Node& array) const;

  /// The declarator, macro or function that a name, a call or a launch refers to. Null if the source has none, or has
  /// several.
  const Node* declaration_of(const Node& use) const;
  /// The declarator of this name that is in scope at `place`.
  const Node* visible(std::string_view name, const Node& place) const;
  /// The declarators of a function that are in scope at `place`, the nearest first.
  Nodes locals_at(const Node& place) const;
  /// The declarator of `a` in `a[i].x`, `*a` or `&a[i]`.
  const Node* root_variable(const Node& use) const;
  /// The assignments, increments, calls and unknown code that may change a variable after its declaration.
  const Nodes& changes_of(const Node& declarator) const { return changes_[&declarator]; }
  /// The calls or launches of a function.
  const Nodes& calls_of(const Node& function) const { return calls_[&function]; }
  /// What each of those passes for a parameter.
  Nodes arguments_for(const Node& parameter) const;

  /// Whether any node fits that the value of `node` may come from, through variables, parameters, macros and calls.
  bool derives_from(const Node& node, const std::function<bool(const Node&)>& fits) const;

 private:
  void add_used(const Node& item);
  void note_changes(const Node& node);

  std::string text_;
  Node root_;
  Nodes used_;
  std::multimap<std::string_view, const Node*> globals_;
  mutable std::map<Kind, Nodes> by_kind_;
  mutable std::map<const Node*, Nodes> changes_, calls_;
};

bool is_kernel(const Node& function);
/// Whether the node is in a kernel or a __device__ function.
bool is_device_code(const Node& node);
bool is_barrier(const Node& node);
/// These are for declarators.
bool is_parameter(const Node& declarator);
bool is_pointer(const Node& declarator);
bool is_array(const Node& declarator);
bool is_shared(const Node& declarator);
bool is_floating(const Node& declarator);
bool is_whole_number(const Node& declarator);
/// The place of a parameter among its function's.
std::size_t place_of(const Node& parameter);

/// The arguments of a call or a launch.
const std::vector<Node>& arguments_of(const Node& call);
bool is_floating_literal(const Node& node);
/// The size of a type such as `const float`, or 0 if it is not known.
std::int64_t bytes_of_type(std::string_view type);

/// The node's text on one line, in backquotes.
std::string quoted(const Node& node);

}  // namespace gridmark::causes
