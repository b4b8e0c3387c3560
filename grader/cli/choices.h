// Turns the options that several commands share into labs, rubrics and back ends.
#pragma once

#include "cli/commands.h"

namespace gridmark {

/// The lab that `--lab` names, or else the one that `--rubric` is for. Empty if there is neither.
std::string chosen_lab(const LabOptions& options);
/// The chosen lab, or every lab if none is chosen.
std::vector<std::string> chosen_labs(const Installation& installation, const LabOptions& options);
fs::path chosen_rubric(const Installation& installation, const LabOptions& options, const std::string& lab);

/// For the user's own code. If this system cannot confine it, this prints a note and goes on without the sandbox.
BackendOptions trusting_backends(Console& console, std::optional<Backend> backend, int jobs);
/// Throws SetupError where the kernel cannot confine students' code, unless the user has chosen to go without.
BackendOptions confining_backends(const MachineOptions& machine, bool no_sandbox);

}  // namespace gridmark
