// A trace runs one case in this process, with more observers beside the checkers. The student's host code stays in a
// confined process of its own, as when it is graded.
//
// Of a large case only a sample of blocks runs. The optimised build chooses them, exactly as when it is graded, and the
// unoptimised build then runs the same ones.
#pragma once

#include "debug/trace/array_types.h"
#include "debug/trace/matrices.h"
#include "debug/trace/terms.h"
#include "judge/sim_case/sim_program.h"
#include "judge/submission/backends.h"
#include "judge/whole_program/allocation_names.h"

namespace gridmark {

/// A block to run whether or not the sample has it. `launch` counts from 1, and 0 means every launch.
struct ExtraBlock {
  Dim3 block;
  int launch = 0;
};

/// How to run the case, and what to watch.
struct Watch {
  std::vector<sim::Observer*> observers;
  sim::LineHook on_line;
  Code code = Code::debug;
  sim::Schedule schedule = sim::Schedule::forward;  ///< of a small case
  std::optional<ArrayElement> element;              ///< whose values are wanted
  /// These two are for the unoptimised build of a large case.
  std::optional<ExtraBlock> extra;
  bool ends_at_findings = false;  ///< leaves out the blocks that the findings about safety do not need
};

/// A run with the marks from which `types` learns.
Watch watching_types(ArrayTypes& types);

struct ElementValues {
  std::optional<Number> starting;  ///< nothing if it arrives unwritten
  std::optional<Number> expected;  ///< nothing if it is no result, or the oracle cannot compute it at this size
  std::optional<Number> actual;    ///< nothing if the function did not return, or the value is unknown
  bool has_returned = false;
};

struct Observed {
  CaseRun run;
  std::vector<sim::BlockRun> blocks;  ///< of a large case
  ElementValues element;
  /// By argument, the element that best shows a wrong result: the first NaN, or else the one with the largest error.
  /// In a large case it is the first wrong one of those that were compared.
  std::map<std::size_t, std::uint64_t> wrong_elements;
};

class DebugRun {
 public:
  /// Throws SetupError if the source does not build.
  DebugRun(const Backends& backends, const Lab& lab, const Rubric& rubric, const Source& source, const Case& c);

  const Function& function() const { return problem_.function; }
  /// Of the submission's own allocations, in the runs so far.
  const AllocationNames& names() const { return names_; }
  const Problem& problem() const { return problem_; }
  const Case& chosen_case() const { return assignment_.rubric.cases[0]; }

  /// Runs the case as it is graded, on both builds.
  CaseRun judge();
  Observed run(const Watch& watch);
  /// The lab's arrays after a run of a small case's optimised build. Empty if the function does not return.
  std::vector<ArrayOutcome> arrays();
  std::optional<Terms> terms_of(ArrayElement result) const {
    return find_terms(problem_, problem_.kept_inputs(input_seed()), result);
  }

 private:
  Observed run_whole(const Watch& watch);
  Observed run_sample(const Watch& watch);
  sim::SampleOptions same_blocks_as_optimised(const Watch& watch);
  std::uint64_t input_seed() const { return case_seed(assignment_.rubric.seed, chosen_case().name, 0); }

  Assignment assignment_;
  SimProgram program_;
  Problem problem_;
  Source source_;
  AllocationNames names_{source_, [this](const CallStack& stack) { return program_.line_of(stack); }};
  std::optional<Expectation> expectation_;      ///< of a small case
  std::optional<sim::SampleRecord> optimised_;  ///< of a large case
};

}  // namespace gridmark
