#include "cuda/sim/checks/measured_work.h"

#include <gtest/gtest.h>

#include "common/scenarios.h"
#include "cuda/sim/checks/line_counter.h"

namespace gridmark::testing {
namespace {

/// Measures at the program's wait for the device, since the log lasts only as long as the device does.
class MeasuringCounter : public sim::LineCounter {
 public:
  explicit MeasuringCounter(std::vector<sim::GivenArray> arrays) : arrays_(std::move(arrays)) {}

  void on_command(const Command& command) override {
    LineCounter::on_command(command);
    const auto* wait = std::get_if<call::Synchronize>(&command);
    if (wait != nullptr && wait->scope == call::Scope::device) work = sim::measure_work(log(), arrays_);
  }

  sim::MeasuredWork work;

 private:
  std::vector<sim::GivenArray> arrays_;
};

class MeasuringWork : public ::testing::Test {
 protected:
  sim::MeasuredWork measure(const std::string& scenario, bool is_on_host = false) {
    MeasuringCounter counter({{is_on_host ? 0 : sim::global_base(0), 256, 1, true, false},
                              {is_on_host ? 0 : sim::global_base(1), 1024, 4, false, true}});
    program.run({static_cast<std::uint64_t>(file.line_with("SCENARIO(" + scenario))}, {}, {&counter});
    return counter.work;
  }

  ScenarioFile file{"cuda/sim/measured_work.cu"};
  SimulatedProgram& program = file.program(Ptx::optimised);
};

TEST_F(MeasuringWork, CountsElementsByTheArrayThatTheyAreCopiedFrom) {
  LineCounters lines = measure("histogram_of_a_copy").lines;
  EXPECT_EQ(total(lines).loaded_elements, 256U);
  EXPECT_EQ(total(lines).stored_elements, 256U);
  EXPECT_EQ(total(lines).shared_atomics, 256U);
  EXPECT_EQ(lines[file.line_with("// four bytes")].shared_loaded_elements, 256U);
  EXPECT_EQ(lines[file.line_with("// one bin")].shared_loaded_elements, 256U);

  const Counters widened = total(measure("widened_bytes").lines);
  EXPECT_EQ(widened.loaded_elements, 256U);
  EXPECT_EQ(widened.shared_loaded_elements, 256U);
}

TEST_F(MeasuringWork, GivesNoOverlapForCopiesBeyondWhatTheHostsArraysNeed) {
  const sim::MeasuredWork work = measure("repeated_downloads", true);
  EXPECT_EQ(total(work.lines).overlapped_bytes, 45U * 256);
  EXPECT_EQ(work.useful.stored_elements, 256U);
  EXPECT_EQ(work.useful.host_copy_bytes, 256U + 1024);
  EXPECT_EQ(work.useful.overlapped_bytes, 0U);
}

}  // namespace
}  // namespace gridmark::testing
