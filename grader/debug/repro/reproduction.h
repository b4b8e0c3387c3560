#pragma once

#include <functional>

#include "debug/repro/fault_site.h"
#include "debug/repro/saved_result.h"

namespace gridmark {

enum class RerunStatus : std::uint8_t {
  reproduced,
  similar_in_simulator,  ///< it was a GPU's and there is none here, but the simulator shows one of its kind
  needs_gpu,             ///< it was a GPU's, and the simulator shows nothing like it
  not_reproduced,        ///< the rerun does not show it
  nothing_reported,      ///< none was reported in this case
};

/// The case to rerun, and what was reported there.
struct ReproTarget {
  Case c;
  std::vector<Finding> findings;  ///< any of them may be what it failed of; the first to come back is followed
  bool on_gpu = false;
};

/// That of the first finding, unless `case_name` is set. Throws SetupError if there is no such case.
ReproTarget choose_target(const SavedResult& saved, const std::string& case_name);

struct Reproduction {
  RerunStatus status = RerunStatus::not_reproduced;
  std::optional<Finding> reported;
  Case original, smallest;
  Result result;                   ///< of the smallest case
  std::optional<Finding> finding;  ///< the one that was followed, as it shows there
  std::optional<FaultSite> site;
  bool switched = false;  ///< that is another of its kind, because compute-sanitizer would miss the first
  int sizes_tried = 0;
  bool cut_short = false;  ///< shrinking ran out of tries, or of hangs to wait for

  /// Whether the finding came before any case could run.
  bool is_build_finding() const { return finding && finding->case_name.empty(); }
};

/// `progress` is told the name of each case before it runs.
Reproduction reproduce(Backends& backends, const SavedResult& saved, const ReproTarget& target,
                       const std::function<void(const std::string&)>& progress);

}  // namespace gridmark
