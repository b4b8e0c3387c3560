#pragma once

#include <string>
#include <vector>

#include "support/files.h"

namespace gridmark {

/// The absolute folders of a list like PATH.
std::vector<fs::path> folders_of(const std::string& search_path);

/// The first that can be run, or an empty path.
fs::path find_program(const std::string& name, const std::vector<fs::path>& folders);

/// The program that a user's setting names: by its path, by its name in `folders`, or by the folder or prefix that has
/// it as `usual_name`. An empty path if there is none.
fs::path named_program(const fs::path& named, const std::string& usual_name, const std::vector<fs::path>& folders);

/// What a trusted program prints when it is asked a short question, such as its version.
std::string output_of(std::vector<std::string> arguments);

/// The files that fit a shell's pattern below `folder`, in order. The folder's own name is taken as it is.
std::vector<fs::path> files_matching(const fs::path& folder, const std::string& pattern);

}  // namespace gridmark
