// A case in the simulator. Results and counters come from the optimised build, which is the one that a GPU would run.
// Safety comes from a second run, on the unoptimised build; judge/case/debug_findings.h says why.
#pragma once

#include <functional>
#include <optional>
#include <tuple>

#include "cuda/compile/line_finder.h"
#include "cuda/server/simulated_card.h"
#include "cuda/sim/image.h"
#include "cuda/sim/line_marks.h"
#include "cuda/sim/observer.h"
#include "judge/case/case_runner.h"
#include "judge/sim_case/sampled_arrays.h"

namespace gridmark {

struct SimRunOptions {
  Code code = Code::optimised;
  std::uint64_t instruction_limit = 0;
  std::vector<sim::Observer*> observers;  ///< besides the checkers, which watch every run
  sim::LineHook on_line;
  /// Called if the function returned, while its arrays still hold the results.
  std::function<void(CaseRunner&, OracleArrays&)> on_return;
  /// The same, for a large case.
  std::function<void(SampledArrays&)> on_sampled_return;
  bool counts = false;
  sim::Schedule schedule = sim::Schedule::forward;
  std::uint8_t poison = kPoison;  ///< what unwritten bytes read as, in kernels and in downloads
  /// Is given the label of each allocation that the submission makes, and the call that made it.
  std::function<void(const std::string&, const CallStack&)> on_allocation;
  std::size_t variant = 0;  ///< which one runs, in a build of several
};

/// What a technique criterion measures in a run.
struct RunCounts {
  std::optional<LineCounters> lines;
  std::optional<Counters> useful;
  std::uint64_t extra_bytes = 0;
  std::vector<WarpAccess> accesses;

  void add_to(CaseRun& run) const;
};

/// One submission, loaded into the simulator, for any number of cases.
class SimProgram {
 public:
  SimProgram(const Assignment& assignment, Build build);

  struct Simulated {
    RunFacts facts;
    std::uint64_t instructions = 0;  ///< how many the simulator executed
    RunCounts counts;
    std::optional<Unreached> unreached;  ///< in the optimised build
  };
  struct Sampled : Simulated {
    sim::SampleRecord record;
    std::uint64_t compared = 0;  ///< elements of results
  };

  const Assignment& assignment() const { return assignment_; }
  /// The resources of a kernel of the optimised build.
  KernelInfo kernel_info(std::size_t index);

  int line_of(const CallStack& stack) { return lines_.line_of(stack); }

  /// Runs one build once.
  Simulated simulate(const Case& c, const Problem& problem, const Expectation& expectation,
                     const SimRunOptions& options);
  /// Runs one build once on a large case. Where the sample cannot go on, the run stops with an `unsupported` finding.
  Sampled sample(const Case& c, const Problem& problem, const SimRunOptions& options, sim::SampleOptions sampling);
  /// Runs a small case on the optimised build and, where it is needed, on the debug build, and returns its decided and
  /// diagnosed run. full_size.h does the same for a large case.
  CaseRun run(const Case& c);

 private:
  class Runner;

  sim::Image& image(const SimRunOptions& options);

  const Assignment& assignment_;
  Build build_;
  ResourceTable resources_;
  LineFinder lines_;
  std::map<std::tuple<Code, std::uint8_t, bool>, sim::Image> images_;  ///< by build, poison and use in a trace
};

}  // namespace gridmark
