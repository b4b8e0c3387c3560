// A trace needs to know each source line that runs. A test in the interpreter's loop would slow every run, so a trace
// runs a copy of the program with a probe, its mark, wherever a line begins.
#pragma once

#include "cuda/sim/program.h"

namespace gridmark::sim {

struct VariableMark;

struct LineMark {
  int line;
  bool begins_turn;  ///< this is the start of an iteration of a loop
  const VariableMark* variable =
      nullptr;  ///< if set, no line begins here: the line has come to a mark of this variable
};

/// Called before these lanes run a line. It may be called again on the same line, where paths part or meet.
using LineHook = std::function<void(const Warp&, Mask, LineMark)>;

/// Returns the copy, which refers to `program` and `hook`.
Program mark_lines(const Program& program, const LineHook& hook);

}  // namespace gridmark::sim
