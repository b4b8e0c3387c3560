#pragma once

#include <CLI/CLI.hpp>
#include <string>
#include <vector>

namespace gridmark {

/// A script that completes the commands and options of `app`, for bash, and for zsh through its bashcompinit.
std::string completion_script(CLI::App& app, const std::vector<std::string>& lab_ids);

}  // namespace gridmark
