#pragma once

#include <optional>

#include "cuda/compile/line_finder.h"
#include "cuda/server/printed_output.h"
#include "cuda/server/session.h"
#include "evidence/evidence.h"
#include "judge/case/assignment.h"

namespace gridmark {

/// One run of a submission's function, in a fresh process, against a device that holds its arguments.
class Attempt {
 public:
  /// `module` is the device code that `device` has loaded. Findings go to `log`, as the device's own do.
  Attempt(const Assignment& assignment, Device& device, const ptx::Module& module, std::vector<MemoryRange> arguments,
          LineFinder& lines, FindingLog& log);

  /// True if the function returned. If not, the results mean nothing.
  bool run(const Build& build, PrintedOutput& output);
  const Recording& recording() const { return session_.recording(); }

  /// Sets the outcome and the findings of `run`. `comparison` is empty if the function did not return.
  void conclude(const std::vector<Finding>& comparison, CaseRun& run) const;

 private:
  const Assignment& assignment_;
  FindingLog& log_;
  Session session_;
  std::optional<Finding> stop_;
};

}  // namespace gridmark
