#include <cstdlib>
#include <thread>

#include "cli/class_test.h"
#include "support/sandbox/process.h"

namespace gridmark::testing {
namespace {

using Slurm = ClassTest;

std::string shell(const std::string& command) {
  return run_to_end({.arguments = {"/bin/sh", "-c", command}}, std::chrono::minutes(10)).output;
}

/// Runs under scripts/with-slurm, which starts a cluster of one node.
TEST_F(Slurm, GivesTheGradesOfALocalRunThoughPartsAreRequeuedOrCancelled) {
  if (std::getenv("GRIDMARK_TEST_SLURM") == nullptr) GTEST_SKIP() << "the test slurm_cluster runs this one";
  for (int i = 0; i < 9; ++i) hand_in("s" + std::to_string(i) + " $(false)", i % 2 == 0 ? half_right() : right());
  // It keeps the first part busy for long enough to be requeued.
  hand_in("a", indexing_solution("#include <ctime>", "while (clock() < 2 * CLOCKS_PER_SEC) {}"));
  ASSERT_EQ(gridmark(grade_arguments("local")).code, 0);

  const std::string run = "run; '%j'";
  const Ran submitted =
      gridmark(grade_arguments(run, {"--slurm", "--parts", "3", "--sbatch=--time=10", "--sbatch=--cpus-per-task=1"}));
  ASSERT_THAT(submitted.output, HasSubstr("submitted array 1 of 3 parts"));
  EXPECT_EQ(shell("scancel 1_2; until squeue -h -j 1_0 -o %T | grep -q RUNNING; do sleep 0.1; done; sleep 0.5; "
                  "scontrol requeue 1_0"),
            "");
  // Slurm holds a requeued job back for two minutes unless it is told otherwise.
  shell("while squeue -h | grep -q .; do scontrol update job=1_0 starttime=now; sleep 1; done");
  EXPECT_EQ(gradebook(run), gradebook("local"));
  EXPECT_THAT(shell("scontrol show job 1_0"), HasSubstr("Restarts=1"));
  EXPECT_THAT(gridmark(grade_arguments("other", {"--slurm", "--sbatch=--partition=absent"})).output,
              HasSubstr("invalid partition"));
}

}  // namespace
}  // namespace gridmark::testing
