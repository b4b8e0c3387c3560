// A trace is one case of the unoptimised build, run in this process with one more observer beside the checkers. The
// student's host code stays in a confined process of its own, as when it is graded.
#pragma once

#include "cuda/compile/line_finder.h"
#include "cuda/server/kernel_resources.h"
#include "cuda/sim/image.h"
#include "cuda/sim/line_marks.h"
#include "judge/case/assignment.h"
#include "judge/case/case_arrays.h"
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
  Build build_;
  Assignment assignment_;
  ResourceTable resources_;
  LineFinder lines_;
  sim::Image image_;
};

}  // namespace gridmark
