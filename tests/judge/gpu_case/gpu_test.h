// Tests that need a GPU. This process never touches it: each use is a forked worker, as a fault would end the context.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <optional>

#include "cuda/gpu/card_lock.h"
#include "judge/gpu_case/gpu_backend.h"

namespace gridmark::testing {

Assignment assignment_for(const std::string& lab);

/// A case of the lab's default settings. A large one is timed as well.
Case small_case(const Lab& lab, const std::vector<double>& size);
Case timed_case(const Lab& lab, const std::vector<double>& size);

std::string describe(const CaseRun& run);
std::vector<FindingKind> kinds_in(const CaseRun& run);
/// If the run has none, this fails the test.
Timing timing_of(const CaseRun& run);

/// A forked process, killed on destruction. Its failed expectations become the test's own through `finish`.
class Child {
 public:
  explicit Child(const std::function<void()>& body);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  void finish();

 private:
  pid_t pid_;
};

class GpuTest : public ::testing::Test {
 protected:
  void SetUp() override;

  /// From tests/judge/gpu_case/submissions, or from the lab's reference folder.
  Build submission(const Assignment& assignment, const std::string& name) const;
  Build solution(const Assignment& assignment, const std::string& name) const;
  gpu::CaseBuilds against_reference(const Assignment& assignment, const std::string& name) const;

  /// Keeps other tests off the card until this one ends. Call it after building, so that builds still overlap.
  void reserve_card();
  /// With `on_overdue`, the watchdog must end the worker; without, it must not.
  void in_worker(const std::function<void(gpu::GpuBackend&)>& body, const gpu::OnOverdue& on_overdue = {});

 private:
  Build build(const Assignment& assignment, const fs::path& file) const;

  int architecture_ = 0;
  gpu::CardLock lock_{"/tmp", "tests", std::chrono::minutes(20)};
  std::unique_ptr<gpu::CardLock::Turn> turn_;
};

}  // namespace gridmark::testing
