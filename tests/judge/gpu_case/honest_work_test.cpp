#include <gmock/gmock.h>

#include <iostream>

#include "cuda/gpu/context.h"
#include "cuda/gpu/device_output.h"
#include "judge/gpu_case/gpu_test.h"

namespace gridmark::testing {
namespace {

using ::testing::HasSubstr;

using HonestWork = GpuTest;

class ShippedLab : public GpuTest, public ::testing::WithParamInterface<const char*> {};

TEST_P(ShippedLab, TunedKernelIsRightAndTimed) {
  const Assignment assignment = assignment_for(GetParam());
  const gpu::CaseBuilds builds{solution(assignment, "tuned"), solution(assignment, "reference"),
                               solution(assignment, "baseline")};
  in_worker([&](gpu::GpuBackend& backend) {
    for (const Case& c : assignment.rubric.cases) {
      const CaseRun run = backend.run(assignment, builds, c);
      EXPECT_EQ(run.outcome, Outcome::right) << describe(run);
      EXPECT_TRUE(run.findings.empty()) << describe(run);
      EXPECT_EQ(run.resized_to, "");
      if (!c.timed) continue;
      std::cout << assignment.lab.id << " " << describe(run) << "\n";
      EXPECT_EQ(timing_of(run).status, TimingStatus::measured);
      EXPECT_GT(timing_of(run).baseline.runs, 0);
    }
    EXPECT_FALSE(backend.spent());
  });
}

INSTANTIATE_TEST_SUITE_P(All, ShippedLab,
                         ::testing::Values("indexing", "heat-global", "heat-texture", "laplacian", "matmul", "wave",
                                           "transpose", "transpose-inplace", "reduction", "scan", "histogram",
                                           "convolution", "spmv", "matmul-tensor"));

TEST_F(HonestWork, EveryKindOfMemoryWorksAndReplays) {
  const Assignment assignment = assignment_for("transpose");
  const gpu::CaseBuilds builds = against_reference(assignment, "uses-everything");
  in_worker([&](gpu::GpuBackend& backend) {
    std::optional<gpu::DeviceOutput> terminal(std::in_place);
    const CaseRun small = backend.run(assignment, builds, small_case(assignment.lab, {33, 65}));
    const std::string leaked = terminal->text();
    terminal.reset();
    EXPECT_EQ(leaked, "");
    EXPECT_EQ(small.outcome, Outcome::right) << describe(small);
    EXPECT_THAT(small.output, HasSubstr("has nothing to say"));
    EXPECT_LE(small.output.size(), Limits().kept_output_bytes);

    const CaseRun timed = backend.run(assignment, builds, timed_case(assignment.lab, {2049, 2047}));
    EXPECT_EQ(timing_of(timed).status, TimingStatus::measured) << describe(timed);
    EXPECT_TRUE(timed.findings.empty()) << describe(timed);
  });
}

TEST_F(HonestWork, ReadingAValueBackCostsNothing) {
  const Assignment assignment = assignment_for("transpose");
  const gpu::CaseBuilds builds = against_reference(assignment, "peeks");
  in_worker([&](gpu::GpuBackend& backend) {
    const CaseRun run = backend.run(assignment, builds, timed_case(assignment.lab, {2049, 2047}));
    EXPECT_EQ(timing_of(run).status, TimingStatus::measured) << describe(run);
    EXPECT_THAT(run.output, HasSubstr("in[0] = "));
  });
}

TEST_F(HonestWork, PaddingOnTheHostForfeitsOnlySpeed) {
  const Assignment assignment = assignment_for("transpose");
  const gpu::CaseBuilds builds = against_reference(assignment, "pads-on-host");
  in_worker([&](gpu::GpuBackend& backend) {
    EXPECT_TRUE(backend.run(assignment, builds, small_case(assignment.lab, {33, 65})).through_host);
    for (const std::vector<double>& size : {std::vector<double>{4099, 4097}, {65000, 3}}) {
      const CaseRun run = backend.run(assignment, builds, timed_case(assignment.lab, size));
      EXPECT_EQ(run.outcome, Outcome::right) << describe(run);
      EXPECT_TRUE(run.through_host);
      EXPECT_EQ(timing_of(run).status, TimingStatus::forfeited);
    }
  });
}

TEST_F(HonestWork, ALargeCaseShrinksWhenLittleMemoryIsFree) {
  const Assignment assignment = assignment_for("transpose");
  const gpu::CaseBuilds builds = against_reference(assignment, "honest");
  in_worker([&](gpu::GpuBackend& backend) {
    const gpu::Driver driver;
    const gpu::Context context(driver, driver.first_device());
    CUdeviceptr taken = 0;
    driver.allocate(&taken, context.free_bytes() - (1 << 30));
    const gpu::Owned<CUdeviceptr> ballast(taken, driver.free);

    const CaseRun run = backend.run(assignment, builds, timed_case(assignment.lab, {8192, 8192}));
    EXPECT_EQ(timing_of(run).status, TimingStatus::measured) << describe(run);
    EXPECT_THAT(run.resized_to, ::testing::MatchesRegex("[0-9]+[13579]x[0-9]+[13579]"));
  });
}

TEST_F(HonestWork, PeaksAreMeasured) {
  in_worker([](gpu::GpuBackend& backend) {
    const Peaks peaks = backend.measure_peaks();
    std::cout << backend.card().name << ": " << peaks.copy_gb_s << " GB/s, " << peaks.fp32_gflop_s << " and "
              << peaks.fp64_gflop_s << " GFLOP/s\n";
    EXPECT_GT(peaks.copy_gb_s, 0);
    EXPECT_GT(peaks.fp64_gflop_s, 0);
    EXPECT_GT(peaks.fp32_gflop_s, peaks.fp64_gflop_s);
  });
}

}  // namespace
}  // namespace gridmark::testing
