#pragma once

#include "judge/causes/evaluator.h"

namespace gridmark::causes {

/// What a pointer may point into.
struct Origin {
  std::vector<const Argument*> arrays;  ///< of the lab
  Nodes allocations;                    ///< calls of cudaMalloc and its like

  const Node* pitched_allocation() const;
};

Origin origin_of(const Evaluator& values, const Node& pointer);

/// A whole subscript in device code, such as `tile[y][x]` or `in[row * cols + col]`.
struct Access {
  const Node* node = nullptr;
  const Node* variable = nullptr;  ///< the declarator of the array or the pointer
  Nodes indexes;                   ///< outermost first
  std::int64_t flat_row = 0;       ///< for `tile[y * 17 + x]` in an array of one dimension, 17
  bool writes = false, reads = true;
  Origin origin;                  ///< empty for a declared array
  std::vector<Polynomial> shape;  ///< outermost first; empty if it is not known
  /// One for each extent. Empty if the index cannot be taken apart into rows and columns.
  std::vector<Polynomial> coordinates;

  std::string name() const { return std::string(variable->word); }
  bool is_declared() const { return is_array(*variable); }
  bool is_in_tile() const { return is_declared() && is_shared(*variable); }
  const Node* function() const { return node->enclosing(Kind::function); }
  /// "row", "column" and so on.
  const char* noun(std::size_t axis) const;
  /// The value that an assignment stores here. Null if it is no assignment's target.
  const Node* stored() const;
};

std::vector<Access> accesses_of(const Evaluator& values);

/// The distances between neighbours along each axis of an array of this shape.
std::vector<Polynomial> strides_of(const std::vector<Polynomial>& shape);
/// The factors of a product that are the lab's arguments.
Product arguments_in(const Product& product);

}  // namespace gridmark::causes
