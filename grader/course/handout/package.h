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

/// A file as it is, or all that a folder holds, through links. Throws SetupError if there is no such thing.
void pack(Package& package, const fs::path& to, const fs::path& from);

/// Writes into a new or empty folder, or over an earlier package, of whose files it then keeps no others. Files that
/// were added to the folder stay. Throws SetupError, before it changes anything, if the folder is anything else or if
/// someone's work would be lost.
void write_package(const Package& package, const fs::path& folder);

}  // namespace gridmark
