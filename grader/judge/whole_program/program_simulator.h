// Runs a whole program, from its own main(), in the simulator. Its host code is in a confined process of its own.
#pragma once

#include "cuda/compile/line_finder.h"
#include "cuda/server/recorded_input.h"
#include "cuda/server/session.h"
#include "cuda/sim/sampling/bounded_device.h"
#include "evidence/counters.h"
#include "evidence/warp_access.h"
#include "judge/whole_program/allocation_names.h"
#include "judge/whole_program/call_log.h"
#include "judge/whole_program/scratch_folder.h"
#include "judge/whole_program/twin_session.h"

namespace gridmark {

/// How the program is started. Every run of it gets the same.
struct Invocation {
  std::vector<std::string> arguments;
  ProgramFiles files;
  RecordedInput* input = nullptr;
  int host_seconds = 0;
  bool has_files = true;
};

struct ProgramRunOptions {
  Code code = Code::optimised;
  sim::WorkBound bound;
  std::vector<sim::Observer*> observers;  ///< besides the checkers
  sim::LineHook on_line;
  sim::Schedule schedule = sim::Schedule::forward;
  /// If set, a TwinSession runs too, whose kernels read this from memory and variables that nothing wrote.
  std::optional<std::uint8_t> twin_poison;
  bool checks = true, counts = false;
  std::optional<int> line_of_hidden_failure;   ///< the program is told that a launch there which fails has succeeded
  std::function<void(std::string_view)> echo;  ///< is given the output as it comes
  std::function<void(const ScratchFolder&)> on_end;  ///< is called before the folder is removed
};

/// Something that the sandbox kept from the program.
struct Denial {
  std::string what;
  int line = 0;
};

/// What was seen in one run.
struct ProgramFacts {
  AllocationNames names;
  FindingLog log;
  FindingLog download_log;  ///< apart, since no other run need confirm these
  std::optional<Finding> stop;
  bool is_stopped_in_callback = false;
  std::optional<int> exit_status;
  std::optional<sim::LaunchCut> cut;
  sim::RunPoint end{0, 0};
  sim::RunPoint findings_end{0, 0};     ///< the blocks from here on added no finding about safety
  sim::RunPoint last_new_kernel{0, 0};  ///< the launches after this one run no kernel for the first time
  std::uint64_t instructions = 0;
  CallLog calls;
  std::string output;
  Agreement twin = Agreement::undecided;
  std::optional<Denial> denial;  ///< the last
  bool launched_after_denial = false;
  LineCounters counters;
  std::vector<WarpAccess> accesses;
};

class ProgramSimulator {
 public:
  /// `source` must outlive this, and so must this the facts of its runs.
  ProgramSimulator(const Toolkit& toolkit, Build build, const Source& source, Invocation invocation);

  ProgramFacts run(const ProgramRunOptions& options);
  std::vector<CompilerWarning> compiler_warnings() const;
  int line_of(const CallStack& stack) { return lines_.line_of(stack); }

 private:
  class Run;

  sim::Image& image(Code code, std::uint8_t poison, bool is_traced = false);

  const Toolkit& toolkit_;
  Build build_;
  const Source& source_;
  Invocation invocation_;
  std::time_t start_time_ = std::time(nullptr);
  ResourceTable resources_;
  LineFinder lines_;
  std::map<std::tuple<Code, std::uint8_t, bool>, sim::Image> images_;
};

}  // namespace gridmark
