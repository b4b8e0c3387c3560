// Turns the options that several commands share into a lab, a rubric, back ends and a submission.
#pragma once

#include "cli/commands.h"
#include "course/intake/attempt_files.h"
#include "debug/repro/saved_result.h"
#include "judge/submission/judge.h"
#include "score/result.h"

namespace gridmark {

/// The lab that `--lab` names, or else the one that `--rubric` is for. Empty if there is neither.
std::string chosen_lab(const LabOptions& options);
/// The chosen lab, or every lab if none is chosen.
std::vector<std::string> chosen_labs(const Installation& installation, const LabOptions& options);

/// For the user's own code. If this system cannot confine it, this prints a note and goes on without the sandbox.
BackendOptions trusting_backends(Console& console, std::optional<Backend> backend, int jobs);
/// Throws SetupError where the kernel cannot confine students' code, unless the user has chosen to go without.
BackendOptions confining_backends(const MachineOptions& machine, bool no_sandbox);

/// The lab that `--lab` names, that the file is named for, or that `--rubric` is for. Throws SetupError.
std::string lab_of_submission(const Installation& installation, const LabOptions& options, const fs::path& file);

/// Reads a file, a folder, an archive or a notebook. The match has a source unless that is too large. Throws
/// SetupError.
FileMatch read_submission(const fs::path& path, const Lab& lab, const Installation& installation);

/// Gathers the evidence, and shows the progress on the console.
Evidence judge_submission(Console& console, const Judge& judge, const FileMatch& match, int jobs);

ExitCode exit_code_of(Verdict verdict);

/// Throws SetupError, also for a file past the limit of size.
Source read_student_source(const Installation& installation, const fs::path& file, const Lab& lab);

/// From a result of `check --json`, under the limits of the rubric that `options` choose. It has no source yet.
SavedResult read_saved_result(const Installation& installation, const LabOptions& options, const fs::path& result);

}  // namespace gridmark
