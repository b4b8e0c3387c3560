#include "cuda/gpu/card_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <thread>

namespace gridmark::gpu {
namespace {

using Clock = std::chrono::steady_clock;

/// Reading is enough for flock. In a sticky folder, Linux refuses O_CREAT on another user's file.
Descriptor open_for_all(const fs::path& path) {
  constexpr int kFlags = O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
  constexpr mode_t kReadable = 0444;
  Descriptor fresh(open(path.c_str(), kFlags | O_CREAT | O_EXCL, kReadable));
  if (!fresh) return Descriptor(open(path.c_str(), kFlags));
  fchmod(fresh.get(), kReadable);  // whatever the umask
  return fresh;
}

/// The locked descriptor, or -1.
int lock_by(const Descriptor& file, Clock::time_point deadline) {
  while (flock(file.get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK || Clock::now() >= deadline) return -1;
    std::this_thread::sleep_for(std::chrono::microseconds(500));
  }
  return file.get();
}

}  // namespace

CardLock::Turn::~Turn() {
  if (held()) flock(fd_, LOCK_UN);
}

CardLock::CardLock(const fs::path& folder, const std::string& card_id, std::chrono::milliseconds patience)
    : queue_(open_for_all(folder / ("gridmark-gpu-" + card_id + ".queue"))),
      card_(open_for_all(folder / ("gridmark-gpu-" + card_id + ".lock"))),
      patience_(patience) {}

CardLock::Turn CardLock::take() {
  const auto deadline = Clock::now() + (gave_up_ ? std::chrono::milliseconds(0) : patience_);
  // A waiting process holds a second lock, the queue, so that a busy holder cannot take the card straight back.
  const Turn next_in_line(lock_by(queue_, deadline));
  const int locked = lock_by(card_, deadline);
  gave_up_ = locked < 0 || !next_in_line.held();
  return Turn(locked);
}

}  // namespace gridmark::gpu
