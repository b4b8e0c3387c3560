#pragma once

#include "judge/submission/judge.h"

namespace gridmark {

/// One submission's way through its cases: which of them run where, and which are skipped or known already.
class Judge::CaseSchedule {
 public:
  CaseSchedule(const Judge& judge, const Source& source, const JudgeOptions& options);

  Evidence run();

 private:
  /// A run that has not happened yet, with its conditions.
  CaseRun pending(const Case& c, Backend backend) const;
  /// Replaces a pending run with an earlier one that stands for it, if there is one.
  bool recall(CaseRun& run) const;
  WorkRequest request(Task task, gpu::CaseBuilds builds) const;
  static void carry_out(Worker& worker, WorkRequest request, const Case& c, CaseRun& run);

  /// False if the submission does not build.
  bool simulate();
  void run_on_gpu();
  /// The card's limits, if anything was timed. Times that are all recalled keep the limits that they came with.
  std::optional<Peaks> peaks() const;

  const Judge& judge_;
  const Source& source_;
  const JudgeOptions& options_;
  Evidence evidence_;
  const Evidence* earlier_ = nullptr;
  bool timed_afresh_ = false;
};

}  // namespace gridmark
