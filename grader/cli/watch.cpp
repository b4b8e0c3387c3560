#include "cli/watch.h"

#include <fmt/format.h>

#include <optional>

#include "cli/common_options.h"
#include "support/sandbox/forked_job.h"

namespace gridmark {
namespace {

/// It polls, since inotify misses changes on network drives, in folders shared with a VM, and by editors that save by
/// renaming.
constexpr std::chrono::milliseconds kPollInterval(100);

/// A submission as it was at one moment.
struct Snapshot {
  std::optional<fs::file_time_type> written;  ///< unset for a folder, whose time a new report also changes
  FileMatch match;

  Snapshot(const fs::path& path, const Lab& lab, const Installation& installation) {
    std::error_code missing;  // `read_submission` reports a missing file
    if (!fs::is_directory(path, missing)) written = fs::last_write_time(path, missing);
    match = read_submission(path, lab, installation);
  }
  bool operator==(const Snapshot& other) const {
    return written == other.written && match.source == other.match.source;
  }
};

/// Nothing while the submission cannot be read, as in the middle of a save.
std::optional<Snapshot> try_snapshot(const fs::path& path, const Lab& lab, const Installation& installation) {
  try {
    return Snapshot(path, lab, installation);
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

}  // namespace

ExitCode watch_submission(const Context& context, const fs::path& path, const Lab& lab,
                          const std::function<ExitCode(const FileMatch&)>& check) {
  Console& console = context.console;
  Snapshot checked(path, lab, context.installation);
  std::error_code no_folder;
  ForkedJob job({context.installation.cache, fs::temp_directory_path(no_folder)});
  while (!job.start()) {
    // A save is over once two looks in a row see the same.
    for (std::optional<Snapshot> before;;) {
      if (const std::optional<int> status = job.wait(kPollInterval)) {
        if (*status == static_cast<int>(ExitCode::bad_usage)) return ExitCode::bad_usage;
        if (*status > 128) console.note(fmt::format("the check was ended by signal {}", *status - 128));
        console.note(fmt::format("\nwatching {}: save it to check again, or press Ctrl-C to stop\n", path.string()));
      }
      std::optional<Snapshot> now = try_snapshot(path, lab, context.installation);
      if (now && now == before && *now != checked) {
        checked = std::move(*now);
        break;
      }
      before = std::move(now);
    }
    const bool is_abandoned = job.is_running();
    job.stop();
    console.status("");
    console.note(fmt::format("{} was saved{}\n", path.string(), is_abandoned ? ", so the check starts again" : ""));
  }
  return check(checked.match);
}

}  // namespace gridmark
