// Where a case's outcome is decided. The back ends only gather facts about a run. The pure functions here turn those
// facts into the run's outcome and findings, and no other code chooses an Outcome.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "evidence/evidence.h"
#include "evidence/finding_log.h"
#include "lab/rubric.h"

namespace gridmark {

/// What was seen in one run of the lab's function.
struct RunFacts {
  std::optional<Finding> stop;                 ///< why the function did not return; nothing if it did
  FindingLog log;                              ///< what the checkers and the Session reported while it ran
  std::vector<Finding> comparison;             ///< wrong results and changed inputs; empty if it did not return
  std::optional<Finding> memory_limit;         ///< set if an allocation was refused at the rubric's limit
  std::vector<Finding> replays;                ///< what replaying its calls showed, such as work done on the host
  std::string internal_error;                  ///< why gridmark or the machine could not finish the run
  bool trivial = false, through_host = false;  ///< as in CaseRun
  bool needs_host = false;  ///< whole arrays pass through host code, whose time a replay would leave out
  std::string output;

  /// Whether the function returned with right results. A changed input leaves the results right.
  bool is_right() const { return !stop && !has_kind(comparison, FindingKind::wrong_result); }
  bool never_ends() const { return stop && stop->is_proved_hang; }
  bool stopped_by(FindingKind kind) const { return stop && stop->kind == kind; }
};

/// `debug` is the simulator's run of the same case on the unoptimised build, if there was one.
CaseRun decide_outcome(const Case& c, Backend backend, const RunFacts& facts, const RunFacts* debug = nullptr);

/// For a timed case that is already known to be `right`. The run that times it, `timed`, can cost it only its speed
/// points, unless that run shows something forbidden.
CaseRun with_timing_from(CaseRun right, const CaseRun& timed);

/// What a submission's runs have shown so far.
struct EarlierRuns {
  bool hung = false;
  bool unsafe = false;    ///< the simulator found an error of safety
  bool too_slow = false;  ///< a large case exceeded its time limit
};

/// The outcome of a case that earlier runs keep off the GPU. Nothing if it is to be run.
std::optional<Outcome> outcome_without_running(const Case& c, const EarlierRuns& earlier);

}  // namespace gridmark
