#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

namespace gridmark {

namespace fs = std::filesystem;

/// Throws std::system_error, naming the file, if it cannot be read.
std::string read_file(const fs::path& path);
/// It throws in the same way, and never holds the whole file in memory.
std::string digest_of_file(const fs::path& path);

/// Replaces `path` in one step, so that a reader or a crash never sees half of it. A file that is there
/// keeps its mode. A new one, and any folder that has to be made for it, gets no more than `allowed`.
void write_file(const fs::path& path, std::string_view content, fs::perms allowed = fs::perms::all);

/// Whether this is what a killed `write_file` leaves behind.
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
