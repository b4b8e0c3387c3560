#pragma once

#include "cli/commands.h"

namespace gridmark {

/// Parses the arguments and runs their command.
ExitCode run_command_line(Context context, int count, const char* const* arguments);

}  // namespace gridmark
