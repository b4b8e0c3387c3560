#include "cli/console.h"

#include <unistd.h>

#include <iostream>
#include <optional>

#include "support/errors.h"
#include "support/sandbox/forked_job.h"
#include "support/text.h"

namespace gridmark {

Console::Console(bool colour_allowed)
    : colour_(colour_allowed && isatty(STDOUT_FILENO) != 0), interactive_(isatty(STDERR_FILENO) != 0) {}

void Console::clear_status() {
  if (std::exchange(showing_status_, false)) std::cerr << "\r\x1b[K";
}

void Console::print(std::string_view text) {
  const std::lock_guard lock(mutex_);
  clear_status();
  if (!(std::cout << text << std::flush)) throw SetupError("cannot write to stdout");
}

void Console::note(std::string_view text) {
  const std::lock_guard lock(mutex_);
  clear_status();
  std::cerr << printable(text) + "\n";
}

void Console::status(std::string_view text) {
  if (!interactive_) return;
  const std::lock_guard lock(mutex_);
  std::cerr << "\r\x1b[K" + printable(text);
  showing_status_ = true;
}

void Console::deliver(const std::string& path, std::string_view content, fs::perms allowed) {
  if (path == "-") return print(content);
  // A pipe or a device may keep a writer waiting for ever, so only a file's writing holds a signal back.
  std::optional<EndingDeferred> deferred;
  if (std::error_code absent; !fs::is_other(path, absent)) deferred.emplace();
  try {
    write_file(path, content, allowed);
  } catch (const std::system_error& error) {
    throw SetupError(error.what());
  }
}

}  // namespace gridmark
