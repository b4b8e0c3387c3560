#pragma once

#include "judge/submission/judge.h"

namespace gridmark {

/// Takes one submission through its cases: first the small ones in the simulator, and then all that are fit to run on
/// the GPU. It reuses stored runs that still hold.
class Judge::CaseSchedule {
 public:
  CaseSchedule(const Judge& judge, const Source& source, const JudgeOptions& options);

  Evidence run();

 private:
  /// A blank run of the case, with the digest of all that the run will depend on.
  CaseRun pending(const Case& c, Backend backend) const;
  /// Replaces a pending run with the stored run of its case, if that has the same digest and is settled.
  bool recall(CaseRun& run) const;
  WorkRequest request(Task task, gpu::CaseBuilds builds) const;
  static void carry_out(Worker& worker, WorkRequest request, const Case& c, CaseRun& run);

  /// False if the submission does not build.
  bool simulate();
  void run_on_gpu();
  /// The card's peak rates, if anything was timed. If every time was reused, the stored rates are reused with them.
  std::optional<Peaks> peaks() const;

  const Judge& judge_;
  const Source& source_;
  const JudgeOptions& options_;
  Evidence evidence_;
  const Evidence* earlier_ = nullptr;
  bool timed_afresh_ = false;
};

}  // namespace gridmark
