// A TempFolder's name tells which process made it, so that the folders of a killed process can be removed.
#pragma once

#include <string>
#include <vector>

#include "support/files.h"

namespace gridmark {

/// What the names of this process's temporary folders start with.
std::string temp_prefix(int pid);

/// Removes the temporary folders that these processes, which must have ended, left in `parent`.
void remove_temp_folders(const fs::path& parent, const std::vector<int>& pids);

}  // namespace gridmark
