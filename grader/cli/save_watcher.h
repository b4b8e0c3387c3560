#pragma once

#include <functional>

#include "course/intake/bundle.h"

namespace gridmark {

/// Notices when a submission, or a header of its own, is saved. It reads them again and again, which unlike the
/// kernel's notifications also works for editors that rename, on network drives and on folders shared with a VM.
class SaveWatcher {
 public:
  /// Reads it for the first time, and passes on what that throws.
  SaveWatcher(fs::path path, std::function<FileMatch()> read);

  const FileMatch& current() const { return current_.pick; }
  /// Returns once it differs from `current()` and has stopped changing. While it cannot be read, this goes on waiting.
  void wait_for_save();

 private:
  struct Snapshot {
    std::optional<fs::file_time_type> written;  ///< nothing for a folder, in which reports may be written too
    FileMatch pick;

    bool operator==(const Snapshot& other) const {
      return written == other.written && pick.source == other.pick.source;
    }
  };

  Snapshot take() const;

  fs::path path_;
  std::function<FileMatch()> read_;
  Snapshot current_;
};

}  // namespace gridmark
