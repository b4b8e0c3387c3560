// Large cases as a student's own machine runs them, with no reference.
#include <gmock/gmock.h>

#include <iostream>

#include "judge/gpu_case/gpu_test.h"

namespace gridmark::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Sampled : public GpuTest {
 protected:
  /// Checks that the file is right at a small size, and hands over its run at a large one.
  void run_alone(const std::string& lab, const std::string& name, const std::function<void(const CaseRun&)>& check) {
    const Assignment assignment = assignment_for(lab);
    const gpu::CaseBuilds alone{submission(assignment, name)};
    const auto size = [&](double extent) { return std::vector(assignment.lab.functions[0].size.size(), extent); };
    in_worker([&](gpu::GpuBackend& backend) {
      const CaseRun small = backend.run(assignment, alone, small_case(assignment.lab, size(65)));
      EXPECT_EQ(small.outcome, Outcome::right) << describe(small);
      const CaseRun large = backend.run(assignment, alone, timed_case(assignment.lab, size(4099)));
      SCOPED_TRACE(describe(large));
      check(large);
      EXPECT_FALSE(backend.spent());
    });
  }

  void expect_wrong(const std::string& lab, const std::string& name, const std::string& words) {
    run_alone(lab, name, [&](const CaseRun& run) {
      EXPECT_EQ(run.outcome, Outcome::wrong);
      EXPECT_THAT(kinds_in(run), ElementsAre(FindingKind::wrong_result));
      EXPECT_THAT(describe(run), HasSubstr(words));
    });
  }
};

class SampledLab : public GpuTest, public ::testing::WithParamInterface<const char*> {};

TEST_P(SampledLab, ARightFilePassesEveryLargeCaseAndIsTimedAlone) {
  const Assignment assignment = assignment_for(GetParam());
  const gpu::CaseBuilds alone{solution(assignment, "reference")};
  in_worker([&](gpu::GpuBackend& backend) {
    for (const Case& c : assignment.rubric.cases) {
      if (!c.large) continue;
      const CaseRun run = backend.run(assignment, alone, c);
      std::cout << describe(run) << "\n";
      EXPECT_EQ(run.outcome, Outcome::right);
      EXPECT_TRUE(run.findings.empty());
      if (!c.timed) continue;
      const Timing timing = timing_of(run);
      EXPECT_EQ(timing.status, TimingStatus::measured);
      EXPECT_GT(timing.submission.median_ms, 0);
      EXPECT_EQ(timing.reference.runs, 0);
    }
  });
}

INSTANTIATE_TEST_SUITE_P(All, SampledLab,
                         ::testing::Values("indexing", "heat-global", "heat-texture", "laplacian", "matmul", "wave",
                                           "transpose", "transpose-inplace", "reduction", "convolution", "spmv",
                                           "matmul-tensor"));

TEST_F(Sampled, WorkSkippedAtLargeSizesIsWrong) { expect_wrong("transpose", "skips-when-large", "samples wrong"); }

TEST_F(Sampled, OneUnwrittenElementIsFound) { expect_wrong("transpose", "skips-one-when-large", "out[2100][1100]"); }

TEST_F(Sampled, AnUntouchedPatchIsFoundInAnArrayThatArrivesFilled) {
  expect_wrong("transpose-inplace", "inplace-skips-a-patch", "still has its starting value");
}

TEST_F(Sampled, AChangedInputIsFound) {
  run_alone("transpose", "stamps-input-when-large",
            [](const CaseRun& run) { EXPECT_THAT(kinds_in(run), ElementsAre(FindingKind::input_modified)); });
}

TEST_F(Sampled, AResultFromTheHostIsForbidden) {
  run_alone("transpose", "host-when-large",
            [](const CaseRun& run) { EXPECT_THAT(kinds_in(run), ElementsAre(FindingKind::forbidden)); });
}

}  // namespace
}  // namespace gridmark::testing
