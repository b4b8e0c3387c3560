// A case in the simulator. Results and counters come from the optimised build, which is the one that a GPU would run.
// Safety comes from the unoptimised build, because the optimiser both hides faults and invents them.
#pragma once

#include <optional>

#include "cuda/compile/line_finder.h"
#include "cuda/server/kernel_resources.h"
#include "cuda/sim/image.h"
#include "evidence/evidence.h"
#include "judge/case/assignment.h"
#include "judge/case/case_arrays.h"

namespace gridmark {

/// One submission, loaded into the simulator, for any number of cases.
class SimCases {
 public:
  SimCases(const Assignment& assignment, Build build);

  CaseRun run(const Case& c);

 private:
  struct Pass {
    CaseRun run;
    std::uint64_t executed = 0;
  };
  enum class Code : std::uint8_t { optimised, debug };

  sim::Image& image(Code code);
  Pass run_pass(Code code, const Case& c, const Problem& problem, const Expectation& expectation,
                std::uint64_t instruction_limit);

  const Assignment& assignment_;
  Build build_;
  ResourceTable resources_;
  LineFinder lines_;
  std::optional<sim::Image> optimised_, debug_;
};

}  // namespace gridmark
