#include "course/intake/file_tree.h"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <fstream>
#include <memory>

#include "support/text.h"

namespace gridmark {
namespace {

constexpr std::size_t kChunkBytes = 64 << 10;

/// libarchive gives names in the thread's locale.
class Utf8Locale {
 public:
  Utf8Locale() : utf8_(newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr)), before_(uselocale(utf8_)) {}
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() {
    uselocale(before_);
    if (utf8_ != nullptr) freelocale(utf8_);
  }

 private:
  locale_t utf8_, before_;
};

[[noreturn]] void fail(archive* reader) {
  const char* why = archive_error_string(reader);
  throw Unreadable(std::string("cannot be unpacked: ") + (why != nullptr ? why : "it is damaged"));
}

std::string read_data(archive* reader, std::size_t most) {
  std::string data;
  std::array<char, kChunkBytes> chunk;
  while (data.size() < most) {
    const la_ssize_t got = archive_read_data(reader, chunk.data(), std::min(chunk.size(), most - data.size()));
    if (got < 0) fail(reader);
    if (got == 0) break;
    data.append(chunk.data(), got);
  }
  return data;
}

void visit_archive(const fs::path& archive_name, const std::function<int(archive*)>& open, const EntryVisitor& visit) {
  const Utf8Locale locale;
  const std::unique_ptr<archive, decltype(&archive_read_free)> owner(archive_read_new(), archive_read_free);
  archive* reader = owner.get();
  for (const auto support :
       {archive_read_support_format_zip_seekable, archive_read_support_format_tar, archive_read_support_format_7zip,
        archive_read_support_format_rar, archive_read_support_format_rar5, archive_read_support_filter_gzip,
        archive_read_support_filter_bzip2, archive_read_support_filter_xz}) {
    support(reader);
  }
  if (is_compressed_source_name(archive_name)) archive_read_support_format_raw(reader);
  if (open(reader) != ARCHIVE_OK) fail(reader);
  archive_entry* entry = nullptr;
  for (int status = 0; (status = archive_read_next_header(reader, &entry)) != ARCHIVE_EOF;) {
    if (status < ARCHIVE_WARN) fail(reader);
    using enum TreeEntry::Type;
    const auto read = [&](std::size_t most) { return read_data(reader, most); };
    if (archive_entry_pathname(entry) == nullptr) {
      if (archive_entry_filetype(entry) != AE_IFDIR) visit({{}, nameless, 0, read});
      continue;
    }
    std::string name =
        archive_format(reader) == ARCHIVE_FORMAT_RAW ? archive_name.stem().string() : archive_entry_pathname(entry);
    std::ranges::replace(name, '\\', '/');
    const bool plain = archive_entry_filetype(entry) == AE_IFREG && archive_entry_hardlink(entry) == nullptr;
    while (name.starts_with("./")) name.erase(0, 2);
    while (name.ends_with('/')) name.pop_back();
    if (name.empty()) continue;
    visit({name,
           archive_entry_filetype(entry) == AE_IFDIR ? folder
           : plain                                   ? file
                                                     : other,
           static_cast<std::uint64_t>(archive_entry_size(entry)), read,
           std::chrono::sys_seconds(std::chrono::seconds(archive_entry_mtime(entry)))});
  }
}

std::string read_start(const fs::path& file, std::size_t bytes) {
  std::string data(bytes, '\0');
  if (!std::ifstream(file, std::ios::binary).read(data.data(), std::ssize(data))) throw Unreadable("cannot be read");
  return data;
}

void visit_folder(const fs::path& root, const fs::path& within, const EntryVisitor& visit) {
  std::error_code error;
  std::vector<fs::directory_entry> entries(fs::directory_iterator(root / within, error), {});
  if (error) return visit({within, TreeEntry::Type::other});
  std::sort(entries.begin(), entries.end());
  for (const fs::directory_entry& entry : entries) {
    const fs::path path = within / entry.path().filename();
    if (is_clutter(path)) continue;
    // The staff make the top level, and may link to students' folders. A student's own link could point at another's.
    const fs::file_status status =
        within.empty() && entry.is_directory(error) ? entry.status(error) : entry.symlink_status(error);
    if (fs::is_directory(status)) {
      visit({path, TreeEntry::Type::folder});
      visit_folder(root, path, visit);
    } else if (fs::is_regular_file(status)) {
      const std::uint64_t bytes = entry.file_size();
      visit({path, TreeEntry::Type::file, bytes,
             [&](std::size_t most) { return read_start(entry.path(), std::min(most, bytes)); },
             std::chrono::floor<std::chrono::seconds>(std::chrono::file_clock::to_sys(entry.last_write_time()))});
    } else {
      visit({path, TreeEntry::Type::other});
    }
  }
}

}  // namespace

bool is_program_name(const fs::path& path) {
  const std::string name = lower_case(path.filename());
  return name.ends_with(".cu") || name.ends_with(".cu.txt");
}

bool is_source_name(const fs::path& path) {
  constexpr auto kExtensions = std::to_array<std::string_view>(
      {".cuh", ".h", ".hh", ".hpp", ".hxx", ".inl", ".inc", ".ipp", ".tpp", ".c", ".cc", ".cpp", ".def"});
  return is_program_name(path) || std::ranges::count(kExtensions, lower_case(path.extension())) > 0;
}

bool is_notebook_name(const fs::path& path) { return lower_case(path.extension()) == ".ipynb"; }

bool is_compressed_source_name(const fs::path& path) {
  const std::string extension = lower_case(path.extension());
  return (extension == ".gz" || extension == ".bz2" || extension == ".xz") &&
         (is_source_name(path.stem()) || is_notebook_name(path.stem()));
}

bool is_archive_name(const fs::path& path) {
  constexpr auto kExtensions =
      std::to_array<std::string_view>({".zip", ".tar", ".gz", ".tgz", ".bz2", ".xz", ".7z", ".rar"});
  return std::ranges::count(kExtensions, lower_case(path.extension())) > 0;
}

void visit_tree(const fs::path& path, const EntryVisitor& visit) {
  if (fs::is_directory(path)) return visit_folder(path, {}, visit);
  visit_archive(
      path, [&](archive* reader) { return archive_read_open_filename(reader, path.c_str(), kChunkBytes); }, visit);
}

void visit_archive_bytes(const fs::path& name, const std::string& bytes, const EntryVisitor& visit) {
  visit_archive(
      name, [&](archive* reader) { return archive_read_open_memory(reader, bytes.data(), bytes.size()); }, visit);
}

bool is_clutter(const fs::path& path) {
  return std::ranges::any_of(path, [](const fs::path& part) {
    return (part.native().starts_with('.') && part != ".." && part != ".") || part == "__MACOSX";
  });
}

}  // namespace gridmark
