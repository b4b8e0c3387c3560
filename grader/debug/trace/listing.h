#pragma once

#include <span>
#include <string>
#include <vector>

#include "cuda/compile/source.h"

namespace gridmark {

/// The new value of a variable, or of a part of one.
struct VariableChange {
  std::string type;         ///< only the first time that a variable is shown
  std::string name, value;  ///< a remark has no value
};

/// One visit of a thread to a source line.
struct Step {
  int line = 0;
  std::vector<std::string> events;
  bool faulty = false;
  std::vector<VariableChange> changes;
  bool has_turn = false;  ///< an iteration of a loop starts in it
};

/// Lists each step's source line, with its events and then its changes below it. Where consecutive iterations of a loop
/// take the same path and fault on the same lines, only the first and the last are shown.
std::string list_steps(std::span<const Step> steps, const Source& source);

}  // namespace gridmark
