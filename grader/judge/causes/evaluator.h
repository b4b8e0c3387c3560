#pragma once

#include <array>

#include "judge/causes/polynomial.h"
#include "judge/causes/program.h"
#include "lab/function.h"

namespace gridmark::causes {

/// The expressions for x, y and z of a dim3. Those that are left out, and so are 1, are null.
using Axes = std::array<const Node*, 3>;

/// Works out a program's integer expressions as polynomials in the lab's arguments and CUDA's built-in variables.
class Evaluator {
 public:
  /// `function` is null for a whole program.
  Evaluator(const Program& program, const Function* function) : program(program), function(function) {}

  const Program& program;
  const Function* const function;

  Polynomial value(const Node& expression) const;
  /// The expression that gave a name its value at that place. Null if that is not certain.
  const Node* definition_of(const Node& name) const;
  /// Follows names to their definitions, and goes inside parentheses and casts.
  const Node& resolved(const Node& expression) const;
  /// Nothing if it is not known how the grid or the block is made.
  std::optional<Axes> axes_of(const Node& shape) const;
  /// An extent of the block of all launches that lead to `place`.
  Polynomial block_size(const Node& place, std::size_t axis) const;

  /// The lab's argument that this parameter of the lab's function is. Null for any other declarator.
  const Argument* lab_argument(const Node& declarator) const;
  /// The extents of one of the lab's arrays, outermost first.
  std::vector<Polynomial> shape_of(const Argument& array) const;

  Symbol variable(const Node& declarator) const;
  /// The declarator of a variable, or the expression of an opaque value.
  const Node& node_of(const Symbol& symbol) const { return *nodes_.at(symbol.index); }
  /// The program's own shortest words for a value, in backquotes, as they would be written near `place`.
  std::string spelling(const Polynomial& value, const Node& place) const;

 private:
  /// The values of the parameters of a macro or function that is being evaluated.
  using Bindings = std::map<const Node*, Polynomial>;

  Polynomial evaluate(const Node& node, const Bindings& bindings) const;
  Polynomial evaluate_name(const Node& name, const Bindings& bindings) const;
  Polynomial evaluate_member(const Node& member) const;
  Polynomial evaluate_binary(const Node& node, const Bindings& bindings) const;
  Polynomial evaluate_call(const Node& call, const Bindings& bindings) const;
  /// The value of a variable that a macro names, at the place where the macro is used.
  Polynomial evaluate_outer(const Node& name) const;
  Polynomial size_of(const Node& node) const;
  Polynomial opaque(const Node& node, std::string name = {}) const;
  /// The value that all have, or nothing.
  std::optional<Polynomial> common_value(const Nodes& expressions) const;

  mutable std::map<const Node*, Polynomial> known_;
  mutable std::map<std::size_t, const Node*> nodes_;
  mutable std::map<std::string, std::size_t> opaque_places_;
  mutable const Node* macro_use_ = nullptr;
  mutable int depth_ = 0, calls_ = 0;
};

/// Which built-in variable the node is, if any.
std::optional<Symbol> built_in_of(const Node& node);
/// The body of a macro, or the value of a function that does nothing but return it. Null otherwise.
const Node* returned_by(const Node& callee);

}  // namespace gridmark::causes
