#pragma once

#include <atomic>
#include <chrono>
#include <future>

#include "judge/timing/harness.h"

namespace gridmark::gpu {

/// Knows whether other processes are running kernels on the card.
class ContentionProbe {
 public:
  explicit ContentionProbe(const Harness& harness) : harness_(harness) {}

  /// Probes the card, which should have nothing of ours running.
  bool present();
  /// Probes only if the last answer is old.
  void keep_informed();
  /// For use while a kernel of ours is overdue. If that kernel leaves the probe no room to run, this gives the last
  /// answer.
  bool present_beside_kernel();

 private:
  const Harness& harness_;
  std::atomic<bool> present_ = false;
  std::chrono::steady_clock::time_point probed_at_;
  std::future<bool> late_probe_;  ///< kept, because its destructor would wait for the probe
};

}  // namespace gridmark::gpu
