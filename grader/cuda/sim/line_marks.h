// A trace needs to know each line that is run. Rather than ask in the interpreter's loop, it runs a copy of the program
// with an instruction added wherever a line begins.
#pragma once

#include "cuda/sim/program.h"

namespace gridmark::sim {

struct LineMark {
  int line;
  bool begins_turn;  ///< a loop comes back here
};

/// Called before these lanes run a line. It may be called again on the same line, where paths meet.
using LineHook = std::function<void(const Warp&, Mask, LineMark)>;

/// The copy refers to `program` and to `hook`, which must outlive it. Marks do not count towards the limit of work.
Program mark_lines(const Program& program, const LineHook& hook);

}  // namespace gridmark::sim
