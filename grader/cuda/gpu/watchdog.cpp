#include "cuda/gpu/watchdog.h"

namespace gridmark::gpu {
namespace {

constexpr std::chrono::milliseconds kTick(20);

}  // namespace

Watchdog::~Watchdog() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

void Watchdog::arm(std::chrono::milliseconds limit, std::function<void()> on_overdue) {
  const std::lock_guard lock(mutex_);
  limit_ = limit;
  on_overdue_ = std::move(on_overdue);
  used_ = {};
}

void Watchdog::restart() {
  const std::lock_guard lock(mutex_);
  used_ = {};
}

void Watchdog::add_charges(int change) {
  const std::lock_guard lock(mutex_);
  charges_ += change;
}

// It counts ticks rather than read a clock, so time for which gridmark was suspended or starved is not charged.
void Watchdog::watch() {
  std::unique_lock lock(mutex_);
  while (!wake_.wait_for(lock, kTick, [&] { return closing_; })) {
    if (charges_ > 0) used_ += kTick;
    if (used_ > limit_) return on_overdue_();
  }
}

}  // namespace gridmark::gpu
