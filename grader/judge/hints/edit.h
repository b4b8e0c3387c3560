#pragma once

#include <string>
#include <vector>

#include "evidence/hint.h"
#include "judge/causes/program.h"

namespace gridmark::hints {

struct Replacement {
  std::string_view before;  ///< a part of the Program's text; an empty one is a place to insert at
  std::string after;
};

struct Edit {
  EditKind kind = EditKind::add_barrier;
  double cost = 0;  ///< the lower it is, the likelier the edit is to be the one that is needed
  std::vector<Replacement> replacements;
  const syntax::Node* node = nullptr;  ///< the code that it is about
  /// Edits of one family are also tried together, since a mistake is often made twice. Empty if it has none.
  std::string family;
};

/// Whether no two of its replacements overlap.
bool is_consistent(const Edit& edit);
/// The lines on which it starts to replace something, as the LineTable numbers them.
std::vector<int> lines_of(const Edit& edit, const causes::Program& program);

/// `program` is that of `source`.
Source edited(const Source& source, const causes::Program& program, const Edit& edit);
Hint hint_of(const Source& source, const causes::Program& program, const Edit& edit);

}  // namespace gridmark::hints
