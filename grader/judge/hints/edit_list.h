// The edits that are tried. They are made from the source's own text and the lab's shapes, and from nothing else. Most
// are wrong, and some do not compile; the search sorts them out.
#pragma once

#include "judge/causes/accesses.h"
#include "judge/hints/edit.h"

namespace gridmark::hints {

using causes::Access;
using causes::Symbol;
using syntax::Kind;
using syntax::Node;
using syntax::Nodes;

/// What a name stands for. A name is likeliest to have been confused with another of its own sort.
enum class Sort : std::uint8_t {
  extent,  ///< an argument of the lab's function, or a product of some
  constant,
  in_block,  ///< an index that is made from threadIdx alone
  in_grid,   ///< one that is made from blockIdx too
  counter,   ///< any other whole number
  real,
  pointer,
  other,
};

struct Name {
  std::string text;
  Sort sort = Sort::other;
  causes::Polynomial value;
  const Node* declaration = nullptr;  ///< null for a built-in variable
};

class EditList {
 public:
  EditList(const causes::Program& program, const Function& function)
      : program(program), values(program, &function), accesses(causes::accesses_of(values)) {}

  const causes::Program& program;
  const causes::Evaluator values;
  const std::vector<Access> accesses;
  std::vector<Edit> edits;

  /// Its family is that of the edits which replace the same text by the same.
  void replace(EditKind kind, double cost, const Node& node, std::string_view before, std::string after);
  void replace(EditKind kind, double cost, const Node& node, std::string after) {
    replace(kind, cost, node, node.text, std::move(after));
  }
  void add(EditKind kind, double cost, const Node& node, std::vector<Replacement> replacements,
           std::string family = {});

  /// What a name or a built-in variable stands for where it is used.
  Name name_of(const Node& use) const;
  /// The variables and macros that could be used at `place`, and in device code the built-in variables.
  std::vector<Name> names_at(const Node& place) const;
};

inline std::string_view before(const Node& node) { return node.text.substr(0, 0); }
inline std::string_view after(const Node& node) { return node.text.substr(node.text.size()); }
/// The node's text, in parentheses if an operator of this precedence would take it apart.
std::string operand_text(const Node& node, int precedence);
bool is_whole(Sort sort);

void add_barrier_edits(EditList& list);
void add_guard_edits(EditList& list);
void add_name_edits(EditList& list);
void add_arithmetic_edits(EditList& list);
void add_statement_edits(EditList& list);

}  // namespace gridmark::hints
