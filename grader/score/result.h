#pragma once

#include <cmath>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "evidence/evidence.h"
#include "lab/rubric.h"
#include "score/measures.h"

namespace gridmark {

/// Of one case, or of a whole submission. Only a case can be `skipped` or `too_slow`.
enum class Verdict : std::uint8_t { pass, fail, skipped, too_slow, unjudged };

constexpr auto enum_names(Verdict /*tag*/) {
  return std::to_array<std::string_view>({"pass", "fail", "skipped", "too-slow", "unjudged"});
}

/// A scalar argument of the lab's function, in one case.
struct Setting {
  std::string name;
  double value = 0, in_simulator = 0;
};

/// One case, on all the back ends that ran it.
struct CaseResult {
  std::string name;
  bool hidden = false;
  Verdict verdict = Verdict::skipped;
  bool right = false;  ///< its results are right; it may still fail, as for a race
  bool trivial = false, through_host = false;
  std::optional<Outcome> in_simulator, on_gpu;
  std::optional<LineCounters> counters;
  std::optional<Counters> useful;  ///< this and the next three are as in CaseRun
  std::uint64_t extra_bytes = 0;
  std::optional<Unreached> unreached;
  std::optional<SampleSize> sample;
  bool fails_in_simulator = false;
  bool runs_whole = true;  ///< false for a large case that this machine can only sample
  std::optional<Timing> timing;
  std::string resized_to, output;
  std::vector<Setting> settings;  ///< with `start` and the result's seed, all that its inputs depend on
  std::string start;
  std::string function;  ///< if the lab has several
  std::vector<Picture> pictures;
  Workload workload;  ///< at the size that ran
  std::vector<WarpAccess> accesses;
};

enum class CriterionStatus : std::uint8_t { earned, partial, missed, not_measured };

constexpr auto enum_names(CriterionStatus /*tag*/) {
  return std::to_array<std::string_view>({"earned", "partial", "missed", "not-measured"});
}

struct Measurement {
  Requirement requirement;
  std::string case_name;
  double value = 0;
};

inline double in_hundredths(double points) { return std::round(points * 100) / 100; }

struct CriterionResult {
  std::string id, title;
  CriterionKind kind = CriterionKind::correctness;
  CriterionStatus status = CriterionStatus::not_measured;
  double points = 0;
  double worth = 0;            ///< the points that its judged cases are worth
  double unjudged_points = 0;  ///< the points that its other cases are worth
  bool extra = false;
  std::string detail;  ///< what decided it, in a phrase
  std::string hint;    ///< set if it was measured, and fell short
  std::vector<Measurement> measurements;

  double max_points() const { return extra ? 0 : worth; }
};

struct Result {
  std::string lab;
  Backend backend = Backend::sim;
  std::string toolkit, card;
  Verdict verdict = Verdict::unjudged;
  std::optional<double> score;  ///< nothing if unjudged
  double max_score = 0;
  double unjudged_points = 0;  ///< for a failed file, what its unjudged cases are worth; not part of the maximum
  std::vector<CaseResult> cases;
  /// The large cases that did not run whole, for lack of a GPU or of the reference, and that the simulator did not
  /// fail.
  std::vector<std::string> cases_not_run;
  std::vector<CaseResult> sampled_cases;  ///< those of them that the simulator ran a sample of
  std::set<int> lines_not_checked;        ///< of device code that no case ran in the simulator
  std::vector<CriterionResult> criteria;
  std::vector<Finding> findings;                   ///< the first is the one to fix first
  std::vector<CompilerWarning> compiler_warnings;  ///< those that are not in a finding
  bool hint_sought = false;
  std::optional<Hint> hint;
  std::vector<std::string> internal_errors;
  int architecture = 0;
  std::optional<std::uint64_t> seed;  ///< the rubric's; nothing where it is not the student's to know
  Tolerance tolerance;
  std::optional<Peaks> peaks;
  LineTable lines;  ///< numbers the lines of the counters and those not checked; findings have their own files
};

}  // namespace gridmark
