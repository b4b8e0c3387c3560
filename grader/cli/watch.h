#pragma once

#include <functional>

#include "cli/commands.h"
#include "course/intake/attempt_files.h"

namespace gridmark {

/// Calls `check` now and whenever the submission is saved, each time in a fork of this process, which the next save
/// ends wherever it is. In the fork this returns what `check` does. The first process returns only if a check ends with
/// a mistake in the command or the set-up. No thread or worker may exist yet.
ExitCode watch_submission(const Context& context, const fs::path& path, const Lab& lab,
                          const std::function<ExitCode(const FileMatch&)>& check);

}  // namespace gridmark
