// A trace runs one case of the unoptimised build in this process, with one more observer beside the checkers. The
// student's host code stays in a confined process of its own, as when it is graded.
#pragma once

#include "judge/sim_case/sim_program.h"
#include "judge/submission/backends.h"

namespace gridmark {

struct Observed {
  Expectation expectation;
  CaseRun run;
  Arrays actual;  ///< what the result arrays hold at the end; empty if the function did not return
};

class DebugRun {
 public:
  /// Throws SetupError if the source does not build.
  DebugRun(const Backends& backends, const Lab& lab, const Rubric& rubric, const Source& source);

  Observed run(const Case& c, sim::Observer& observer, const sim::LineHook& on_line = {});

 private:
  Assignment assignment_;
  SimProgram program_;
};

}  // namespace gridmark
