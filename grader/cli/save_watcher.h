#pragma once

#include <functional>

#include "course/intake/attempt_files.h"

namespace gridmark {

/// Notices when a submission or one of its headers is saved. It polls, since inotify misses changes on network drives,
/// in folders shared with a VM, and by editors that save by renaming.
class SaveWatcher {
 public:
  /// Calls `read` once, and lets its exceptions through.
  SaveWatcher(fs::path path, std::function<FileMatch()> read);

  const FileMatch& current() const { return current_.match; }
  /// Returns once the submission differs from `current()` and has stopped changing. Keeps waiting if it is unreadable.
  void wait_for_save();

 private:
  struct Snapshot {
    std::optional<fs::file_time_type> written;  ///< unset for a folder, whose time a new report also changes
    FileMatch match;

    bool operator==(const Snapshot& other) const {
      return written == other.written && match.source == other.match.source;
    }
  };

  Snapshot take() const;

  fs::path path_;
  std::function<FileMatch()> read_;
  Snapshot current_;
};

}  // namespace gridmark
