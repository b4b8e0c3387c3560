#include "course/batch/slurm.h"

#include <fmt/format.h>

#include "support/errors.h"
#include "support/regex.h"
#include "support/sandbox/process.h"
#include "support/text.h"

namespace gridmark {
namespace {

/// Paths reach it as arguments, so no name is ever read as shell.
constexpr std::string_view kScript = R"(#!/bin/sh
parts=$1
shift
[ "$parts" = 0 ] && exec "$@"
exec "$@" --part "$SLURM_ARRAY_TASK_ID" --parts "$parts"
)";

/// Slurm reads a % anywhere in the path as a pattern.
std::string log_option(const SlurmPlan& plan, const char* pattern) {
  std::string option = "--output=";
  for (const char letter : (plan.run / "slurm/").string()) option.append(letter == '%' ? 2 : 1, letter);
  return option + pattern;
}

std::string submit(const SlurmPlan& plan, const std::vector<std::string>& own_options, int parts) {
  const fs::path folder = plan.run / "slurm";
  std::vector<std::string> arguments{
      "/usr/bin/env", "sbatch", "--job-name=gridmark", "--chdir=" + folder.string(), "--open-mode=append", "--requeue"};
  for (const auto& more :
       {plan.sbatch_options, own_options, {"--parsable", folder / "job.sh", std::to_string(parts)}, plan.command}) {
    arguments.insert(arguments.end(), more.begin(), more.end());
  }
  const Completed run = run_to_end({.arguments = arguments, .folder = folder}, std::chrono::hours(1));
  if (run.status.code == 127) throw SetupError("--slurm needs sbatch on PATH; run this on the cluster's login node");
  static const Pattern kJob(R"((\d+)(;.*)?)");
  for (const std::string& line : split(run.output, '\n')) {
    if (const auto job = kJob.match(line); job && run.status.ok()) return (*job)[1];
  }
  throw SetupError("sbatch gave no job id: " + run.output);
}

}  // namespace

SlurmJobs submit_to_slurm(const SlurmPlan& plan) {
  write_file(plan.run / "slurm/job.sh", kScript);
  const std::string array =
      submit(plan, {fmt::format("--array=0-{}", plan.parts - 1), log_option(plan, "part-%A_%a.log")}, plan.parts);
  // After any end, not only success: the collector grades what a failed part left.
  try {
    return {array, submit(plan, {"--dependency=afterany:" + array, log_option(plan, "collect-%j.log")}, 0)};
  } catch (const SetupError& error) {
    throw SetupError(
        fmt::format("the array {0} is queued, but not the job that writes the tables; run `gridmark resume` once it "
                    "has ended, or `scancel {0}`. {1}",
                    array, error.what()));
  }
}

}  // namespace gridmark
