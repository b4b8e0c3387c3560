#pragma once

#include <chrono>
#include <string>

#include "support/files.h"

namespace gridmark::gpu {

/// Gives one gridmark process at a time the use of a card, whoever runs it. The system releases it if its holder dies.
///
/// Any user could hold the lock for ever or spoil its file. So a process that cannot get the lock goes on without it,
/// and relies on the probe for a shared GPU to guard its timings.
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

  /// Waits for the lock, at most as long as the patience. After one such wait has failed, later calls do not wait until
  /// the lock has been found free again.
  [[nodiscard]] Turn take();

 private:
  Descriptor queue_, card_;
  std::chrono::milliseconds patience_;
  bool gave_up_ = false;
};

}  // namespace gridmark::gpu
