#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

namespace gridmark {

namespace fs = std::filesystem;

/// Throws std::system_error, naming the file, if it cannot be read.
std::string read_file(const fs::path& path);
/// Throws like `read_file`. Reads in chunks, so the file may be larger than memory.
std::string digest_of_file(const fs::path& path);

/// Writes a temporary file and renames it to `path`, so that nobody sees half a file. An existing file keeps its mode.
/// A new file, and any folder that has to be made for it, gets at most the permissions in `allowed`.
void write_file(const fs::path& path, std::string_view content, fs::perms allowed = fs::perms::all);

/// Whether `path` is a temporary file of `write_file`, which stays behind if the process is killed while it writes.
bool is_draft(const fs::path& path);

/// Throws std::system_error for the current errno.
[[noreturn]] void throw_errno(const std::string& doing);

/// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int fd) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor();

  int get() const { return fd_; }
  explicit operator bool() const { return fd_ >= 0; }

 private:
  int fd_ = -1;
};

/// A fresh private folder, removed with its contents on destruction.
class TempFolder {
 public:
  explicit TempFolder(const fs::path& parent = fs::temp_directory_path());
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace gridmark
