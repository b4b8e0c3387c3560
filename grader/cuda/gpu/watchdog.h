#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "evidence/evidence.h"

namespace gridmark::gpu {

/// What to report if the time runs out, with the card to ourselves and with another process on it.
struct Overdue {
  CaseRun alone, shared;
};

/// Enforces the limit on GPU time. A launch or a wait can block for ever and cannot be interrupted, so this is a thread
/// that reports the verdict and has the process end. Only time spent inside a Charge counts.
class Watchdog {
 public:
  class Charge {
   public:
    explicit Charge(Watchdog& watchdog) : watchdog_(watchdog) { watchdog_.add_charges(1); }
    Charge(const Charge&) = delete;
    Charge& operator=(const Charge&) = delete;
    /// Waits for the last words, if they have begun.
    ~Charge() { watchdog_.add_charges(-1); }

   private:
    Watchdog& watchdog_;
  };

  Watchdog(std::function<bool()> card_is_shared, std::function<void(const CaseRun&)> on_overdue);
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  ~Watchdog();

  /// Starts the count afresh.
  void arm(std::chrono::milliseconds limit, Overdue overdue);
  /// The same, with the limit and the verdicts as they are.
  void restart();

 private:
  void add_charges(int change);
  void watch();

  std::function<bool()> card_is_shared_;
  std::function<void(const CaseRun&)> on_overdue_;
  std::mutex mutex_;
  std::condition_variable wake_;
  Overdue overdue_;
  std::chrono::milliseconds limit_ = std::chrono::milliseconds::max(), used_{0};
  int charges_ = 0;
  bool closing_ = false;
  std::thread thread_;
};

}  // namespace gridmark::gpu
