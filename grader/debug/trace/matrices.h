// Prints the arrays of a small case, for `run`.
#pragma once

#include <string>
#include <vector>

#include "lab/arguments.h"

namespace gridmark {

enum class ElementState : std::uint8_t { right, wrong, unwritten, not_compared };

/// One of the lab's arrays, before and after a run.
struct ArrayOutcome {
  std::string name;
  std::vector<std::uint64_t> extents;
  Array starting;                    ///< empty if it arrives unwritten
  Array expected;                    ///< empty if it is no result, or no one value is right for each element
  Array actual;                      ///< empty if it is no result
  std::vector<ElementState> states;  ///< of `actual`
};

/// Whether an array of these extents fits on a terminal.
bool fits_on_screen(const std::vector<std::uint64_t>& extents);

/// The inputs, and then each result beside the expected one, with its wrong elements marked.
std::string matrices_text(const std::vector<ArrayOutcome>& arrays, bool colour);

}  // namespace gridmark
