#include "course/batch/slurm.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/errors.h"
#include "support/regex.h"
#include "support/sandbox/process.h"
#include "support/text.h"

namespace gridmark {
namespace {

/// Few enough that a part is short, and enough that starting its workers is a small share of its time.
constexpr std::size_t kSubmissionsPerPart = 25;
constexpr std::size_t kMostParts = 1000;

/// The script that every job runs. Paths are passed as its arguments, so the shell never interprets them.
constexpr std::string_view kScript = R"(#!/bin/sh
parts=$1
shift
[ "$parts" = 0 ] && exec "$@"
exec "$@" --part "$SLURM_ARRAY_TASK_ID" --parts "$parts"
)";

/// Slurm reads a % anywhere in a log's path as a pattern, so each % in the folder's name is doubled.
std::string log_option(const fs::path& folder, const char* pattern) {
  std::string option = "--output=";
  for (const char letter : (folder / "").string()) option.append(letter == '%' ? 2 : 1, letter);
  return option + pattern;
}

/// `job` is this job's own sbatch options, followed by the script and its arguments. Returns the job's id.
std::string submit(const fs::path& folder, const SlurmOptions& options, const std::vector<std::string>& job) {
  std::vector<std::string> arguments{
      "/usr/bin/env", "sbatch", "--job-name=gridmark", "--chdir=" + folder.string(), "--open-mode=append", "--requeue"};
  for (const auto& more : {options.sbatch_options, job, options.resume_options})
    arguments.insert(arguments.end(), more.begin(), more.end());
  const Completed run = run_to_end({.arguments = arguments, .folder = folder}, std::chrono::hours(1));
  if (run.status.code == 127) throw SetupError("--slurm needs sbatch on PATH; run this on the cluster's login node");
  static const Regex kJob(R"((\d+)(;.*)?)");
  for (const std::string& line : split(run.output, '\n')) {
    if (const auto id = kJob.match(line); id && run.status.ok()) return (*id)[1];
  }
  throw SetupError("sbatch gave no job id: " + run.output);
}

}  // namespace

SlurmJobs submit_to_slurm(const fs::path& program, const fs::path& run_folder, std::size_t submissions,
                          const SlurmOptions& options) {
  const std::size_t needed = (submissions + kSubmissionsPerPart - 1) / kSubmissionsPerPart;
  const int parts =
      options.parts > 0 ? options.parts : static_cast<int>(std::clamp<std::size_t>(needed, 1, kMostParts));
  const fs::path folder = run_folder / "slurm", script = folder / "job.sh";
  write_file(script, kScript);
  const auto submit_job = [&](const std::string& option, const char* log, int part_count) {
    return submit(folder, options,
                  {option, log_option(folder, log), "--parsable", script, std::to_string(part_count), program, "resume",
                   run_folder});
  };
  const std::string array = submit_job(fmt::format("--array=0-{}", parts - 1), "part-%A_%a.log", parts);
  try {
    // The collector starts however the array ends, so that it also grades what a failed part left.
    return {array, submit_job("--dependency=afterany:" + array, "collect-%j.log", 0), parts};
  } catch (const SetupError& error) {
    throw SetupError(
        fmt::format("the array {0} is queued, but not the job that writes the tables; run `gridmark resume` once it "
                    "has ended, or `scancel {0}`. {1}",
                    array, error.what()));
  }
}

}  // namespace gridmark
