#include "cli/save_watcher.h"

#include <thread>

#include "support/errors.h"

namespace gridmark {
namespace {

constexpr std::chrono::milliseconds kPause(150);

}  // namespace

SaveWatcher::SaveWatcher(fs::path path, std::function<FileMatch()> read)
    : path_(std::move(path)), read_(std::move(read)), current_(take()) {}

SaveWatcher::Snapshot SaveWatcher::take() const {
  std::error_code missing;  // `read_` reports a missing file
  Snapshot snapshot;
  if (!fs::is_directory(path_, missing)) snapshot.written = fs::last_write_time(path_, missing);
  snapshot.match = read_();
  return snapshot;
}

void SaveWatcher::wait_for_save() {
  for (std::optional<Snapshot> before;;) {
    std::this_thread::sleep_for(kPause);
    try {
      Snapshot now = take();
      if (now == before && now != current_) {
        current_ = std::move(now);
        return;
      }
      before = std::move(now);
    } catch (const SetupError&) {
      before.reset();
    } catch (const std::system_error&) {
      before.reset();
    }
  }
}

}  // namespace gridmark
