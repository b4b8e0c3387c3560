#pragma once

#include <optional>
#include <string>
#include <vector>

#include "evidence/counters.h"
#include "evidence/finding.h"
#include "evidence/suspect.h"
#include "evidence/warp_access.h"

namespace gridmark {

/// The launch at which a whole program's run stopped, because it was too much work for the simulator.
struct SampledLaunch {
  std::string kernel;
  std::uint64_t number = 0;  ///< counts from 1
  std::uint64_t blocks_run = 0, blocks = 0;
};

/// What running a whole program, from its own main(), showed. Its lines are the numbers of the source's LineTable.
struct ProgramRun {
  std::vector<Finding> findings;
  std::string output;
  std::optional<int> exit_status;  ///< nothing if it did not run to its end
  LineCounters counters;
  std::optional<SampledLaunch> sample;
  std::vector<std::string> discarded_files;  ///< those that it wrote in its scratch folder, unless they were kept
  std::vector<WarpAccess> accesses;          ///< the costliest, if there are counters
  std::vector<CompilerWarning> compiler_warnings;
  std::vector<Suspect> suspects;
};

}  // namespace gridmark
