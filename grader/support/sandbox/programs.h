#pragma once

#include <string>
#include <vector>

#include "support/files.h"

namespace gridmark {

/// The absolute folders of a list like PATH.
std::vector<fs::path> folders_of(const std::string& search_path);

/// The first executable called `name` in `folders` that is not a link to ccache, or an empty path.
fs::path find_program(const std::string& name, const std::vector<fs::path>& folders);

/// Resolves a user's setting, `named`: a program's path, a name to look up in `folders`, or a folder that holds
/// `usual_name` or bin/`usual_name`. Returns an empty path if there is no such program.
fs::path named_program(const fs::path& named, const std::string& usual_name, const std::vector<fs::path>& folders);

/// What a trusted program prints when it is asked a short question, such as its version.
std::string output_of(std::vector<std::string> arguments);

/// The files below `folder` that match a glob pattern, sorted. Wildcards in the name of `folder` are not expanded.
std::vector<fs::path> files_matching(const fs::path& folder, const std::string& pattern);

}  // namespace gridmark
