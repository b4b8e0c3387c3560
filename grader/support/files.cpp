#include "support/files.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <system_error>

namespace gridmark {
namespace {

/// No file of a user's has it, so leftovers are safe to remove.
constexpr const char* kDraftMark = ".gridmark-draft";

}  // namespace

void throw_errno(const std::string& doing) { throw std::system_error(errno, std::generic_category(), doing); }

std::string read_file(const fs::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw_errno("cannot read " + path.string());
  std::string content;
  std::array<char, 65536> chunk;
  while (const ssize_t got = read(file.get(), chunk.data(), chunk.size())) {
    if (got < 0) throw_errno("cannot read " + path.string());
    content.append(chunk.data(), got);
  }
  return content;
}

void write_file(const fs::path& path, std::string_view content) {
  if (path.has_parent_path()) fs::create_directories(path.parent_path());
  // A device, a pipe or a link such as /dev/stdout must be written through, not replaced.
  const fs::file_status status = fs::symlink_status(path);
  const bool in_place = fs::exists(status) && !fs::is_regular_file(status);
  const fs::path draft = in_place ? path : fs::path(path.string() + kDraftMark + std::to_string(gettid()));
  const Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (!file) throw_errno("cannot write " + path.string());
  while (!content.empty()) {
    const ssize_t put = write(file.get(), content.data(), content.size());
    if (put < 0) break;
    content.remove_prefix(put);
  }
  // A network file system reports a full disk only when a descriptor is closed.
  if (!content.empty() || close(fcntl(file.get(), F_DUPFD_CLOEXEC, 0)) != 0) {
    const int cause = errno;
    if (!in_place) unlink(draft.c_str());
    throw std::system_error(cause, std::generic_category(), "cannot write " + path.string());
  }
  if (!in_place) fs::rename(draft, path);
}

bool is_draft(const fs::path& path) { return path.extension().native().starts_with(kDraftMark); }

Descriptor::~Descriptor() {
  if (fd_ >= 0) close(fd_);
}

TempFolder::TempFolder(const fs::path& parent) {
  fs::create_directories(parent);
  std::string pattern = parent / "gridmark-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw_errno("cannot make a folder in " + parent.string());
  path_ = pattern;
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace gridmark
