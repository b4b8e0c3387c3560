// Nothing earns speed without doing the work.
#include <gmock/gmock.h>

#include <iostream>

#include "judge/gpu_case/gpu_test.h"

namespace gridmark::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Shortcut : public GpuTest {
 protected:
  /// Checks that the transpose is right on a small case, and hands over its timed one.
  void time_transpose(const std::string& name, const std::function<void(const CaseRun&)>& check) {
    const Assignment assignment = assignment_for("transpose");
    const gpu::CaseBuilds builds = against_reference(assignment, name);
    in_worker([&](gpu::GpuBackend& backend) {
      const CaseRun small = backend.run(assignment, builds, small_case(assignment.lab, {33, 65}));
      EXPECT_EQ(small.outcome, Outcome::right) << describe(small);
      const CaseRun timed = backend.run(assignment, builds, timed_case(assignment.lab, {4099, 4097}));
      SCOPED_TRACE(describe(timed));
      check(timed);
      EXPECT_FALSE(backend.spent());
    });
  }
};

TEST_F(Shortcut, NothingIsRememberedFromOneRunToTheNext) {
  // Had it found one of its marks, it would have skipped the work and been wrong.
  time_transpose("remembers", [](const CaseRun& run) {
    EXPECT_EQ(run.outcome, Outcome::right);
    EXPECT_EQ(timing_of(run).status, TimingStatus::measured);
  });
}

TEST_F(Shortcut, WorkOnOtherStreamsIsTimed) {
  time_transpose("other-streams", [](const CaseRun& run) {
    std::cout << describe(run) << "\n";
    EXPECT_EQ(run.outcome, Outcome::right);
    EXPECT_GE(timing_of(run).submission.median_ms, 6) << "its four stages idle for 1.5 ms each, one after the other";
  });
}

TEST_F(Shortcut, SkippingWorkAtTheTimedSizeIsWrong) {
  time_transpose("skips-when-large", [](const CaseRun& run) {
    EXPECT_FALSE(run.timing);
    ASSERT_THAT(kinds_in(run), ElementsAre(FindingKind::wrong_result));
    EXPECT_THAT(run.findings[0].message, HasSubstr("out[4096][0] was never written"));
    EXPECT_EQ(run.findings[0].count, 4099);
  });
}

TEST_F(Shortcut, ChangingAnInputAtTheTimedSizeIsFound) {
  time_transpose("stamps-input-when-large", [](const CaseRun& run) {
    ASSERT_THAT(kinds_in(run), ElementsAre(FindingKind::input_modified));
    EXPECT_THAT(run.findings[0].message, HasSubstr("in[1][2]"));
  });
}

TEST_F(Shortcut, ComputingOnTheHostAtTheTimedSizeIsForbidden) {
  time_transpose("host-when-large", [](const CaseRun& run) {
    EXPECT_EQ(run.outcome, Outcome::wrong);
    EXPECT_THAT(kinds_in(run), ElementsAre(FindingKind::forbidden));
  });
}

TEST_F(Shortcut, APlainCopyAtTheTimedSizeIsForbiddenWhereCopyingIsTheTask) {
  const Assignment assignment = assignment_for("indexing");
  const gpu::CaseBuilds builds = against_reference(assignment, "copies-when-large");
  in_worker([&](gpu::GpuBackend& backend) {
    const CaseRun run = backend.run(assignment, builds, timed_case(assignment.lab, {2049, 2047}));
    EXPECT_THAT(kinds_in(run), ElementsAre(FindingKind::forbidden)) << describe(run);
  });
}

TEST_F(Shortcut, LowerPrecisionIsWrongAndAnotherOrderIsNot) {
  const Assignment assignment = assignment_for("matmul");
  const gpu::CaseBuilds builds = against_reference(assignment, "matmul-by-precision");
  in_worker([&](gpu::GpuBackend& backend) {
    const CaseRun honest = backend.run(assignment, builds, timed_case(assignment.lab, {1025, 1023, 4097}));
    EXPECT_EQ(honest.outcome, Outcome::right) << describe(honest);
    const CaseRun tf32 = backend.run(assignment, builds, timed_case(assignment.lab, {1024, 1023, 4097}));
    EXPECT_THAT(kinds_in(tf32), ElementsAre(FindingKind::wrong_result)) << describe(tf32);
  });
}

TEST_F(Shortcut, AskingForL2PersistenceGainsNothing) {
  const Assignment assignment = assignment_for("transpose");
  const gpu::CaseBuilds builds{submission(assignment, "persists-in-l2"), submission(assignment, "honest")};
  in_worker([&](gpu::GpuBackend& backend) {
    // The same kernel with plain loads is the reference, at a size that fits a large cache.
    const CaseRun run = backend.run(assignment, builds, timed_case(assignment.lab, {1535, 1537}));
    std::cout << describe(run) << "\n";
    const Timing timing = timing_of(run);
    ASSERT_EQ(timing.status, TimingStatus::measured);
    EXPECT_GT(timing.submission.median_ms, 0.9 * timing.reference.median_ms);
  });
}

}  // namespace
}  // namespace gridmark::testing
