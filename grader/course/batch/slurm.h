#pragma once

#include <string>
#include <vector>

#include "support/files.h"

namespace gridmark {

struct SlurmOptions {
  std::vector<std::string> resume_options;  ///< passed to `gridmark resume` in every job
  std::vector<std::string> sbatch_options;  ///< the site's own, for every job
  int parts = 0;                            ///< 0 chooses by the number of submissions
};

struct SlurmJobs {
  std::string array, collector;  ///< job ids
  int parts = 0;
};

/// Submits an array whose jobs each grade one part of the run folder, and a collector job that then grades whatever is
/// left and writes the gradebook. `run_folder` must be absolute. Throws SetupError with sbatch's message.
SlurmJobs submit_to_slurm(const fs::path& program, const fs::path& run_folder, std::size_t submissions,
                          const SlurmOptions& options);

}  // namespace gridmark
