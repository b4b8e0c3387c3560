#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace gridmark::gpu {

/// Enforces a limit on GPU time. A launch or a wait can block for ever and cannot be interrupted, so a background
/// thread calls `on_overdue`, which must end the process. Only time that passes while a Charge exists counts.
class Watchdog {
 public:
  class Charge {
   public:
    explicit Charge(Watchdog& watchdog) : watchdog_(watchdog) { watchdog_.add_charges(1); }
    Charge(const Charge&) = delete;
    Charge& operator=(const Charge&) = delete;
    /// If the limit has passed, this waits for `on_overdue`.
    ~Charge() { watchdog_.add_charges(-1); }

   private:
    Watchdog& watchdog_;
  };

  Watchdog() : thread_([this] { watch(); }) {}
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  ~Watchdog();

  /// Starts the count afresh.
  void arm(std::chrono::milliseconds limit, std::function<void()> on_overdue);
  /// Starts it afresh with the same limit and function.
  void restart();

 private:
  void add_charges(int change);
  void watch();

  std::function<void()> on_overdue_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::chrono::milliseconds limit_ = std::chrono::milliseconds::max(), used_{0};
  int charges_ = 0;
  bool closing_ = false;
  std::thread thread_;
};

}  // namespace gridmark::gpu
