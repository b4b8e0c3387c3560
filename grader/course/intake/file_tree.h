// A folder or an archive, read as a list of files.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>

#include "support/files.h"

namespace gridmark {

/// An archive or a notebook that is damaged or unsafe. The message reads as a sentence after the file's name.
class Unreadable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct TreeEntry {
  enum class Type : std::uint8_t {
    file,
    folder,
    other,
    nameless,  ///< its name is not in the encoding that the archive claims, so it has no path
  };

  fs::path path;  ///< as stored, so it may be absolute or hold ".."
  Type type = Type::file;
  std::uint64_t bytes = 0;  ///< the size that the archive declares, which may be false
  /// Reads at most the given number of bytes from the entry's start. Call it at most once. Throws Unreadable.
  std::function<std::string(std::size_t)> read;
  std::optional<std::chrono::sys_seconds> modified;
};

using EntryVisitor = std::function<void(const TreeEntry&)>;

/// A .cu file, with or without the .txt that Notepad adds.
bool is_program_name(const fs::path& path);
bool is_source_name(const fs::path& path);
bool is_notebook_name(const fs::path& path);
bool is_archive_name(const fs::path& path);
/// An archive of one file, as in "matmul.cu.gz".
bool is_compressed_source_name(const fs::path& path);

/// Visits the entries of a folder or an archive. Only top-level links to folders are followed. Throws Unreadable.
void visit_tree(const fs::path& path, const EntryVisitor& visit);
void visit_archive_bytes(const fs::path& name, const std::string& bytes, const EntryVisitor& visit);

/// Whether this is a hidden file or folder, such as file managers, editors and version control leave behind.
bool is_clutter(const fs::path& path);

}  // namespace gridmark
