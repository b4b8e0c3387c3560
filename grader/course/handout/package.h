#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "support/files.h"

namespace gridmark {

struct PackedFile {
  std::string content;
  bool executable = false;
  bool is_kept = false;     ///< an earlier package wrote it, and it stays as it is in the folder
  bool is_default = false;  ///< settings, which give way to any that the user has written or changed
};

/// Files in memory, by relative path.
using Package = std::map<fs::path, PackedFile>;

/// Adds a file, or everything in a folder, and follows links. Throws SetupError if `from` does not exist.
void pack(Package& package, const fs::path& to, const fs::path& from);

/// The paths that an earlier package wrote in this folder. Throws SetupError unless it has one, or is new or empty.
std::set<fs::path> packed_paths(const fs::path& folder);

/// Writes into a new or empty folder, or replaces an earlier package there and keeps files that were added since. An
/// edited file stays if the new package has no change for it or only a default, and those files are returned. Throws
/// SetupError, before it changes anything, for any other folder or if an edited file would be lost.
std::vector<fs::path> write_package(const Package& package, const fs::path& folder);

}  // namespace gridmark
