// A fault or a hang costs only its own submission, and what is not the submission's doing costs it nothing.
#include <gmock/gmock.h>
#include <unistd.h>

#include "judge/gpu_case/gpu_test.h"
#include "judge/timing/harness.h"
#include "support/sandbox/process.h"

namespace gridmark::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// Another program on the card, which knows nothing of gridmark's lock.
class BusyNeighbour {
 public:
  BusyNeighbour() : process_([this] { keep_busy(); }) {}

  /// Returns once its kernels are running.
  void start() const {
    char byte = 0;
    ASSERT_EQ(write(link_.first.get(), &byte, 1), 1);
    ASSERT_TRUE(wait_readable(link_.first.get(), Clock::now() + std::chrono::seconds(30)));
  }

 private:
  void keep_busy() const {
    const gpu::Driver driver;
    const gpu::Context context(driver, driver.first_device());
    gpu::MemoryPool pool(context);
    const gpu::Harness harness(context, pool);
    char byte = 0;
    ASSERT_EQ(read(link_.second.get(), &byte, 1), 1);
    for (int launches = 0;; ++launches) {
      harness.multiply_add(ElementType::float32, 1000);
      if (launches == 0) {
        ASSERT_EQ(write(link_.second.get(), &byte, 1), 1);
      }
      if (launches % 16 == 15) driver.synchronize();
    }
  }

  std::pair<Descriptor, Descriptor> link_ = socket_pair();
  Child process_;
};

class Mishap : public GpuTest {
 protected:
  void SetUp() override {
    GpuTest::SetUp();
    if (IsSkipped()) return;
    assignment_ = std::make_unique<Assignment>(assignment_for("transpose"));
    assignment_->rubric.limits.gpu_seconds = 1;
    honest_ = against_reference(*assignment_, "honest");
  }

  gpu::CaseBuilds entry(const std::string& name) const { return against_reference(*assignment_, name); }
  Case small(double rows) const { return small_case(assignment_->lab, {rows, 33}); }
  Case timed() const { return timed_case(assignment_->lab, {4099, 4097}); }

  void expect_next_is_timed() {
    in_worker([&](gpu::GpuBackend& backend) {
      const CaseRun run = backend.run(*assignment_, honest_, timed());
      EXPECT_EQ(timing_of(run).status, TimingStatus::measured) << describe(run);
    });
  }

  void expect_overdue(const gpu::CaseBuilds& builds, const Case& c, const gpu::OnOverdue& check) {
    in_worker([&](gpu::GpuBackend& backend) { backend.run(*assignment_, builds, c); }, check);
  }

  std::unique_ptr<Assignment> assignment_;
  gpu::CaseBuilds honest_;
};

void expect_hung(const CaseRun& run) {
  EXPECT_EQ(run.outcome, Outcome::hung) << describe(run);
  EXPECT_THAT(kinds_in(run), ElementsAre(FindingKind::timeout));
}

TEST_F(Mishap, AFaultIsTheSubmissionsAndSpendsTheWorker) {
  const gpu::CaseBuilds builds = entry("faults");
  const std::vector<std::pair<Case, FindingKind>> faults{{small(1), FindingKind::out_of_bounds},
                                                         {small(2), FindingKind::misaligned},
                                                         {small(3), FindingKind::crash},
                                                         {timed(), FindingKind::crash}};
  for (const auto& fault : faults) {
    in_worker([&](gpu::GpuBackend& backend) {
      const CaseRun run = backend.run(*assignment_, builds, fault.first);
      EXPECT_EQ(run.outcome, Outcome::wrong);
      EXPECT_THAT(kinds_in(run), ElementsAre(fault.second)) << describe(run);
      EXPECT_TRUE(backend.spent());
    });
  }
  expect_next_is_timed();
}

// The assembler can make an illegal instruction of right code. A worker reports what is thrown as an internal error.
TEST_F(Mishap, AnIllegalInstructionIsNotHeldAgainstTheSubmission) {
  const gpu::CaseBuilds builds = entry("faults");
  in_worker([&](gpu::GpuBackend& backend) {
    EXPECT_THAT([&] { backend.run(*assignment_, builds, small(7)); },
                ::testing::ThrowsMessage<gpu::DriverError>(HasSubstr("NVIDIA's assembler")));
    EXPECT_TRUE(backend.spent());
  });
  expect_next_is_timed();
}

TEST_F(Mishap, AHangIsATimeoutAndTheNextIsTimedNormally) {
  const gpu::CaseBuilds builds = entry("spins");
  expect_overdue(builds, small(2), expect_hung);
  expect_overdue(builds, small(1), expect_hung);
  expect_next_is_timed();
}

TEST_F(Mishap, PassingTheLimitOfATimedCaseCostsOnlySpeed) {
  expect_overdue(entry("crawls"), timed(), [](const CaseRun& run) {
    EXPECT_EQ(run.outcome, Outcome::too_slow) << describe(run);
    EXPECT_TRUE(run.findings.empty());
    EXPECT_EQ(timing_of(run).status, TimingStatus::forfeited);
  });
}

TEST_F(Mishap, ASharedGpuIsNotMeasured) {
  reserve_card();
  const BusyNeighbour neighbour;
  in_worker([&](gpu::GpuBackend& backend) {
    neighbour.start();
    const CaseRun run = backend.run(*assignment_, honest_, timed());
    EXPECT_EQ(run.outcome, Outcome::right) << describe(run);
    EXPECT_EQ(timing_of(run).status, TimingStatus::not_measured);
    EXPECT_THAT(timing_of(run).reason, HasSubstr("another process"));
  });
}

TEST_F(Mishap, PassingTheLimitOnASharedGpuIsUnjudged) {
  const gpu::CaseBuilds builds = entry("crawls");
  reserve_card();
  const BusyNeighbour neighbour;
  const auto body = [&](gpu::GpuBackend& backend) {
    // The neighbour comes after the probe that this first case makes, so it has to be noticed beside the kernel.
    backend.run(*assignment_, honest_, small(2));
    neighbour.start();
    backend.run(*assignment_, builds, small(2));
  };
  in_worker(body, [](const CaseRun& run) {
    EXPECT_EQ(run.outcome, Outcome::unjudged) << describe(run);
    EXPECT_TRUE(run.findings.empty());
  });
}

TEST_F(Mishap, TwoGradersTakeTurns) {
  reserve_card();
  const auto grade = [&] {
    gpu::GpuBackend backend([](const CaseRun& /*run*/) { _exit(1); });
    for (int turn = 0; turn < 10; ++turn) {
      const CaseRun run = backend.run(*assignment_, honest_, timed());
      EXPECT_EQ(timing_of(run).status, TimingStatus::measured) << describe(run);
    }
  };
  Child first(grade), second(grade);
  first.finish();
  second.finish();
}

TEST_F(Mishap, WithoutASoundReferenceNothingIsBlamedOnTheSubmission) {
  const Build wrong_when_large = submission(*assignment_, "skips-when-large");
  const Build wrong_when_small = submission(*assignment_, "faults");
  in_worker([&](gpu::GpuBackend& backend) {
    for (const Build& reference : {wrong_when_large, wrong_when_small}) {
      const CaseRun run = backend.run(*assignment_, {honest_.submission, reference}, timed());
      EXPECT_EQ(run.outcome, Outcome::unjudged) << describe(run);
      EXPECT_THAT(run.internal_error, HasSubstr("the reference"));
      EXPECT_TRUE(run.findings.empty());
      EXPECT_EQ(timing_of(run).status, TimingStatus::not_measured);
    }
  });
}

}  // namespace
}  // namespace gridmark::testing
