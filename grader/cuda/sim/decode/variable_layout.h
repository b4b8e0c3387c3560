// On a GPU, variables are packed as tightly as their declared alignments allow. So an access that is wider than its
// array's alignment works or faults by where the array lies, whatever path the address took to it.
#pragma once

#include <map>

#include "cuda/sim/region.h"

namespace gridmark::sim {

/// Where a GPU puts the variables that one kernel, and the functions that it calls, can name.
class VariableLayout {
 public:
  /// A layout in which every variable is fully aligned. It serves -G code, whose variables are not those of a GPU.
  VariableLayout() = default;
  VariableLayout(const ptx::Function& kernel, const ptx::Module& module);

  Placement of(const ptx::Variable& variable) const;

 private:
  std::map<const ptx::Variable*, Placement> placements_;
};

}  // namespace gridmark::sim
