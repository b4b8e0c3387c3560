#pragma once

#include <archive.h>
#include <archive_entry.h>

#include <clocale>
#include <string>
#include <vector>

#include "support/files.h"

namespace gridmark::testing {

struct Packed {
  std::string name, content;
  std::string link_to;
  time_t modified = 0;
};

/// The bytes of a zip with these entries, whatever their names.
inline std::string zip_of(const std::vector<Packed>& entries) {
  const std::string locale = std::setlocale(LC_CTYPE, nullptr);
  std::setlocale(LC_CTYPE, "C.UTF-8");
  const TempFolder folder;
  archive* writer = archive_write_new();
  archive_write_set_format_zip(writer);
  archive_write_open_filename(writer, (folder.path() / "a.zip").c_str());
  for (const auto& [name, content, link_to, modified] : entries) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_mode(entry, (link_to.empty() ? AE_IFREG : AE_IFLNK) | 0644);
    if (!link_to.empty()) archive_entry_set_symlink(entry, link_to.c_str());
    archive_entry_set_size(entry, std::ssize(content));
    archive_entry_set_mtime(entry, modified, 0);
    archive_write_header(writer, entry);
    archive_write_data(writer, content.data(), content.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  std::setlocale(LC_CTYPE, locale.c_str());
  return read_file(folder.path() / "a.zip");
}

}  // namespace gridmark::testing
