#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>

#include "support/files.h"

namespace gridmark {

enum class ExitCode : std::uint8_t { done = 0, failed = 1, bad_usage = 2, unjudged = 3 };

/// Results go to stdout. Notes and progress go to stderr. Several threads may share one Console.
class Console {
 public:
  /// `colour_allowed` is false if the user has set NO_COLOR.
  explicit Console(bool colour_allowed);
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() { clear_status(); }

  bool colour() const { return colour_; }

  void print(std::string_view text);
  /// A line on stderr.
  void note(std::string_view text);
  /// Shows a progress line, which the next output replaces. Does nothing unless stderr is a terminal.
  void status(std::string_view text);
  /// Writes to a file, or to stdout for "-". A new file gets at most the permissions `allowed`. Throws SetupError.
  void deliver(const std::string& path, std::string_view content, fs::perms allowed = fs::perms::all);

 private:
  void clear_status();

  bool colour_, interactive_;
  bool showing_status_ = false;
  std::mutex mutex_;
};

}  // namespace gridmark
