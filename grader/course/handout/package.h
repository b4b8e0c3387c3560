#pragma once

#include <map>
#include <string>

#include "support/files.h"

namespace gridmark {

struct PackedFile {
  std::string content;
  bool executable = false;
};

/// Files in memory, by relative path.
using Package = std::map<fs::path, PackedFile>;

/// Adds a file, or everything in a folder, and follows links. Throws SetupError if `from` does not exist.
void pack(Package& package, const fs::path& to, const fs::path& from);

/// Writes into a new or empty folder, or replaces an earlier package there and keeps files that were added since.
/// Throws SetupError, before it changes anything, for any other folder or if an edited file would be lost.
void write_package(const Package& package, const fs::path& folder);

}  // namespace gridmark
