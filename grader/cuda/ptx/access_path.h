#pragma once

#include <set>
#include <tuple>

#include "cuda/ptx/source_constants.h"

namespace gridmark::ptx {

/// A name in the source, and the subscripts and members that follow it, as in `cells[i].rows[y][x]`.
struct AccessPath {
  static constexpr std::string_view kSubscript = "[", kDereference = "*", kCall = "(";

  struct Step {
    std::string_view text;              ///< a name, or one of those three
    std::optional<std::int32_t> value;  ///< of a subscript that looks constant

    bool operator<(const Step& other) const { return std::tie(text, value) < std::tie(other.text, other.value); }
  };

  std::vector<Step> steps;
  bool escapes = false;  ///< its address is taken, or it is cast to a reference

  bool operator<(const AccessPath& other) const {
    return std::tie(steps, escapes) < std::tie(other.steps, other.escapes);
  }
};

/// The paths in a statement, but for those that it does not evaluate.
std::set<AccessPath> access_paths(SourceTokens statement, const SourceConstants& constants);

}  // namespace gridmark::ptx
