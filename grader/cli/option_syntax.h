// How each command's options are spelt, and what --help says of them.
#pragma once

#include <CLI/CLI.hpp>

#include "cli/commands.h"

namespace gridmark {

/// Keeps a validator's description out of --help.
inline CLI::Validator quietly(CLI::Validator validator) { return validator.description(""); }

// Each of these adds the options to `command`, which fills in `options` when it parses.
void describe(CLI::App& command, CheckOptions& options);
void describe(CLI::App& command, SanitizeOptions& options);
void describe(CLI::App& command, RunOptions& options);
void describe(CLI::App& command, ProfileOptions& options);
void describe(CLI::App& command, ExplainOptions& options);
void describe(CLI::App& command, HandoutOptions& options);
void describe(CLI::App& command, ReproOptions& options);
void describe(CLI::App& command, TraceOptions& options);
void describe(CLI::App& command, NewLabOptions& options);
void describe(CLI::App& command, GradeOptions& options);
void describe(CLI::App& command, ResumeOptions& options);
void describe(CLI::App& command, AdjustOptions& options);
void describe(CLI::App& command, ExportOptions& options);
void describe(CLI::App& command, SimilarOptions& options);
void describe(CLI::App& command, GradescopeOptions& options);
void describe(CLI::App& command, ValidateOptions& options);
void describe(CLI::App& command, BenchOptions& options);
void describe(CLI::App& command, FetchNvccOptions& options);

}  // namespace gridmark
