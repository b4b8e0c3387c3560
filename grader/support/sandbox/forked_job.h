// Work that must be stoppable at any moment runs in a fork of this process. Stopping the fork also ends every process
// that it started, however deep, and removes their temporary folders.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <csignal>
#include <optional>
#include <set>
#include <vector>

#include "support/files.h"

namespace gridmark {

/// Runs one fork at a time. The process must have no other thread, and must start no other process meanwhile.
class ForkedJob {
 public:
  /// `temp_parents` are the folders in which the job may make a TempFolder.
  explicit ForkedJob(std::vector<fs::path> temp_parents);
  ForkedJob(const ForkedJob&) = delete;
  ForkedJob& operator=(const ForkedJob&) = delete;
  ~ForkedJob();

  /// Stops any running job, and forks. Returns true in the fork, which does the work and then lets `main` return.
  bool start();
  bool is_running() const { return job_ > 0; }
  /// Waits for at most `patience`. If the job ends meanwhile, returns its exit status as a shell would give it. A
  /// signal that asks this process to end stops the job first.
  std::optional<int> wait(std::chrono::milliseconds patience);
  /// The job gets a moment to finish a file that it is writing.
  void stop();

 private:
  void end_descendants();

  std::vector<fs::path> temp_parents_;
  std::set<pid_t> inherited_;  ///< children from before, such as a shell's for `2> >(tee log)`
  sigset_t awaited_{}, earlier_mask_{};
  pid_t job_ = 0;
  bool is_fork_ = false;
};

/// While this exists, a signal that asks this thread to end waits.
class EndingDeferred {
 public:
  EndingDeferred();
  EndingDeferred(const EndingDeferred&) = delete;
  EndingDeferred& operator=(const EndingDeferred&) = delete;
  ~EndingDeferred();

 private:
  sigset_t earlier_mask_{};
};

}  // namespace gridmark
