#pragma once

#include <string>
#include <vector>

#include "support/files.h"

namespace gridmark {

struct SlurmPlan {
  fs::path run;
  std::vector<std::string> command;         ///< grades the run; with `--part I --parts N` after it, only that share
  std::vector<std::string> sbatch_options;  ///< the site's own, for every job
  int parts = 1;
};

struct SlurmJobs {
  std::string array, collector;
};

/// Submits an array of the parts, and then a job that finishes whatever they left and writes the tables. A part that
/// is requeued resumes. Throws SetupError with what sbatch said.
SlurmJobs submit_to_slurm(const SlurmPlan& plan);

}  // namespace gridmark
