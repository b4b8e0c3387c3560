// How the options that several commands share turn into labs, rubrics and stations.
#pragma once

#include "cli/commands.h"

namespace gridmark {

/// The lab that `--lab` names, or else the one that `--rubric` is for. Empty if there is neither.
std::string chosen_lab(const LabOptions& options);
/// That lab alone, or else all of them.
std::vector<std::string> chosen_labs(const Installation& installation, const LabOptions& options);
fs::path chosen_rubric(const Installation& installation, const LabOptions& options, const std::string& lab);

/// For code that the user trusts: where the kernel cannot confine it, this says so and goes on.
BackendOptions trusting_backends(Console& console, std::optional<Backend> backend, int jobs);
/// Throws SetupError where the kernel cannot confine students' code, unless the user has chosen to go without.
BackendOptions confining_backends(const MachineOptions& machine, bool no_sandbox);

}  // namespace gridmark
