// Evidence is what running a submission showed, with no points attached. judge/ gathers it, and score/ turns it and a
// rubric into a Result.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "evidence/card.h"
#include "evidence/counters.h"
#include "evidence/finding.h"
#include "evidence/hint.h"
#include "evidence/line_table.h"
#include "evidence/picture.h"
#include "evidence/suspect.h"
#include "evidence/unreached.h"
#include "evidence/warp_access.h"

namespace gridmark {

enum class Backend : std::uint8_t { sim, gpu };

constexpr auto enum_names(Backend /*tag*/) { return std::to_array<std::string_view>({"sim", "gpu"}); }

enum class Outcome : std::uint8_t {
  right,     ///< the function returned and every result is right
  wrong,     ///< anything else that is the submission's doing
  hung,      ///< past a limit of work, time or resources
  too_slow,  ///< past the time limit of a large case, which costs only speed points
  skipped,   ///< not run, because the file did not build or an earlier case hung
  unjudged,  ///< gridmark failed, or cannot run this code
  withheld,  ///< a large case, not run because the file has a race or a stray access
  sampled,   ///< a large case in the simulator, with no wrong result in the part that ran
};

constexpr auto enum_names(Outcome /*tag*/) {
  return std::to_array<std::string_view>(
      {"right", "wrong", "hung", "too-slow", "skipped", "unjudged", "withheld", "sampled"});
}

/// Whether a run shows that the submission does not give the right results.
inline bool is_wrong(std::optional<Outcome> outcome) { return outcome == Outcome::wrong || outcome == Outcome::hung; }

struct TimeSample {
  double median_ms = 0;
  double spread = 0;  ///< the interquartile range over the median
  int runs = 0;
};

enum class TimingStatus : std::uint8_t {
  measured,
  forfeited,     ///< not timed, by the submission's doing; this costs its speed points
  not_measured,  ///< not timed, because of the GPU or the reference; this costs nothing
};

constexpr auto enum_names(TimingStatus /*tag*/) {
  return std::to_array<std::string_view>({"measured", "forfeited", "not-measured"});
}

struct Timing {
  TimingStatus status = TimingStatus::not_measured;
  std::string reason;  ///< why it was not timed
  TimeSample submission, reference, baseline;
};

/// How much of a large case the simulator ran.
struct SampleSize {
  std::uint64_t blocks_run = 0, blocks_launched = 0;
  std::uint64_t elements_compared = 0;
  std::string obstacle;  ///< what the simulator could not run, if anything cut the sample short
};

/// One case on one back end.
struct CaseRun {
  std::string name;
  Backend backend = Backend::sim;
  Outcome outcome = Outcome::skipped;
  bool trivial = false;            ///< doing nothing gives the right result, as when transposing 1 x 1 in place
  bool through_host = false;       ///< it sent something to the device after reading from it
  bool oversized_timeout = false;  ///< it exceeded a limit in an `oversized` case
  std::vector<Finding> findings;
  std::optional<LineCounters> counters;  ///< for a large case, scaled up from its sample
  std::optional<Counters> useful;        ///< the part of the counters' work that reaches the results
  std::uint64_t extra_bytes = 0;         ///< with counters: the most device memory that it held besides its arguments
  std::optional<Unreached> unreached;
  std::optional<SampleSize> sample;
  std::optional<Timing> timing;
  std::string resized_to;      ///< the size that ran, if the case's own did not fit the card
  std::string output;          ///< the start of what it printed
  std::string internal_error;  ///< what went wrong in gridmark, if anything did
  std::string
      conditions;  ///< a digest of all that it depends on besides the build; a stored run with the same is reused
  std::vector<Picture> pictures;
  int obstacle_line = 0;             ///< of the sample's obstacle
  std::vector<WarpAccess> accesses;  ///< the costliest, with counters; only one visible case keeps them
};

struct Evidence {
  Backend backend = Backend::sim;
  std::string toolkit;
  std::string card;                     ///< empty without a GPU
  bool has_reference = false;           ///< without it, nothing is timed
  std::set<std::string> sampled_cases;  ///< the large cases that a GPU runs if there is no reference
  std::string conditions;               ///< a digest of the source and all else that its build depends on
  std::vector<Finding> build_findings;
  std::vector<CaseRun> runs;
  std::string internal_error;  ///< what went wrong in gridmark before any case ran, if anything did
  std::optional<Peaks> peaks;  ///< of the card, if anything was timed on it
  LineTable lines;             ///< numbers every line that the findings and the runs name
  std::vector<CompilerWarning> compiler_warnings;
  std::vector<Suspect> suspects;  ///< looked for only if a run has an error
  bool hint_sought = false;
  std::optional<Hint> hint;

  bool can_time() const { return backend == Backend::gpu && has_reference; }
  /// Null if that back end has no run of the case.
  const CaseRun* find(const std::string& case_name, Backend on) const {
    for (const CaseRun& run : runs) {
      if (run.backend == on && run.name == case_name) return &run;
    }
    return nullptr;
  }
  /// The device code that none of the chosen runs in the simulator came to.
  Unreached unreached(const std::function<bool(const CaseRun&)>& is_chosen) const {
    std::optional<Unreached> all;
    for (const CaseRun& run : runs) {
      if (run.unreached && is_chosen(run)) (all ? *all : all.emplace(*run.unreached)).intersect(*run.unreached);
    }
    return all.value_or(Unreached());
  }
};

}  // namespace gridmark
