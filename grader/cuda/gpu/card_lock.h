#pragma once

#include <chrono>
#include <string>

#include "support/files.h"

namespace gridmark::gpu {

/// Gives one gridmark process at a time the use of a card, whoever runs it. The system releases it if its holder dies.
///
/// Any user can hold the lock for ever, or spoil its file, so it is a courtesy and never a reason to stop: a process
/// that cannot get it goes on without, and the probe for a shared GPU guards its timings.
class CardLock {
 public:
  class Turn {
   public:
    explicit Turn(int locked_fd) : fd_(locked_fd) {}
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn();

    bool held() const { return fd_ >= 0; }

   private:
    int fd_;
  };

  CardLock(const fs::path& folder, const std::string& card_id, std::chrono::milliseconds patience);

  /// Waits up to the patience. Once that has run out, it waits no more until it has found the lock free again.
  [[nodiscard]] Turn take();

 private:
  Descriptor queue_, card_;
  std::chrono::milliseconds patience_;
  bool gave_up_ = false;
};

}  // namespace gridmark::gpu
