// The one way to run a case, which the simulator, the GPU, `trace` and `repro` share. A back end derives from
// CaseRunner to supply its Device, and the case supplies CaseArrays. The runner gathers RunFacts for `decide_outcome`.
#pragma once

#include "cuda/compile/builder.h"
#include "cuda/server/host_run.h"
#include "cuda/server/printed_output.h"
#include "cuda/server/scripted_device.h"
#include "cuda/server/session.h"
#include "judge/case/case_arrays.h"
#include "judge/case/outcome.h"
#include "lab/lab_build.h"

namespace gridmark {

/// One run of one build on one case.
class CaseRunner {
 public:
  virtual ~CaseRunner() = default;

  RunFacts facts;
  Recording recording;  ///< the calls that the function made, for replays

  virtual Device& device() = 0;
  /// Loads the inputs, runs the lab's function in a fresh confined process and, if it returns, compares the results.
  void run(const Problem& problem, CaseArrays& arrays);
  /// Runs the host code again on a device that only answers as in `recording`, and returns the commands that it gave
  /// until it ended or departed from those.
  Recording rerun_host(const Problem& problem, const CaseArrays& arrays, ScriptedDevice::Alteration alter);

 protected:
  /// `module` is the device code that `device()` has loaded.
  CaseRunner(const Assignment& assignment, const Build& build, const ptx::Module& module, Locator locate);

  /// These two enclose the student's code, so that checkers do not see gridmark's own copies.
  virtual void start_watching() = 0;
  /// Returns what the kernels printed, if that did not go to `output_`.
  virtual std::string stop_watching() = 0;

  const Assignment& assignment_;
  PrintedOutput output_;
  std::uint64_t call_limit_;
  bool records_ = true;
  std::function<void(const Message&)> on_call_;  ///< as in SessionOptions
  std::size_t variant_ = 0;                      ///< in a build of several

 private:
  SessionOptions session_options(const Problem& problem, const CaseArrays& arrays) const;
  HostProgram host_program() const;

  const Build& build_;
  const ptx::Module& module_;
  Locator locate_;
};

}  // namespace gridmark
