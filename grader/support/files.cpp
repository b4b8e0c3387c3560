#include "support/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "support/sha256.h"
#include "support/temp_names.h"
#include "support/text.h"

namespace gridmark {
namespace {

/// Marks the temporary file that `write_file` renames into place. No user's file has this extension.
constexpr const char* kDraftMark = ".gridmark-draft";

/// The draft is named by a digest, since the file's own name may already be as long as the file system allows.
fs::path draft_of(const fs::path& path) {
  return path.parent_path() / (digest({path.filename().native()}) + kDraftMark + std::to_string(syscall(SYS_gettid)));
}

void make_folders(const fs::path& folder, mode_t mode) {
  if (folder.empty() || fs::is_directory(folder)) return;
  make_folders(folder.parent_path(), mode);
  if (mkdir(folder.c_str(), mode) == 0) return;
  const int cause = errno;
  if (!fs::is_directory(folder))
    throw std::system_error(cause, std::generic_category(), "cannot make the folder " + folder.string());
}

template <class Visit>
void for_each_chunk(const fs::path& path, Visit visit) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw_errno("cannot read " + path.string());
  std::array<char, 65536> chunk;
  while (const ssize_t got = read(file.get(), chunk.data(), chunk.size())) {
    if (got < 0) throw_errno("cannot read " + path.string());
    visit(std::string_view(chunk.data(), got));
  }
}

}  // namespace

void throw_errno(const std::string& doing) { throw std::system_error(errno, std::generic_category(), doing); }

std::string read_file(const fs::path& path) {
  std::string content;
  for_each_chunk(path, [&](std::string_view chunk) { content += chunk; });
  return content;
}

std::string digest_of_file(const fs::path& path) {
  Sha256 whole;
  for_each_chunk(path, [&](std::string_view chunk) { whole.add(chunk); });
  return whole.finish();
}

void write_file(const fs::path& path, std::string_view content, fs::perms allowed) {
  const auto mode = static_cast<mode_t>(allowed & fs::perms::all);
  make_folders(path.parent_path(), mode);
  struct stat earlier {};
  const bool exists = lstat(path.c_str(), &earlier) == 0;
  // A device, a pipe or a link such as /dev/stdout must be written through, not replaced.
  const bool in_place = exists && !S_ISREG(earlier.st_mode);
  const fs::path draft = in_place ? path : draft_of(path);
  const Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, exists ? 0600 : mode & 0666));
  if (!file) throw_errno("cannot write " + path.string());
  if (exists && !in_place) {
    // If the file's group cannot be kept, drop the group's permissions rather than give them to another group.
    const bool same_group = fchown(file.get(), -1, earlier.st_gid) == 0;
    fchmod(file.get(), earlier.st_mode & (same_group ? 0777 : 0707));
  }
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
  std::string pattern = parent / (temp_prefix(getpid()) + "XXXXXX");
  if (mkdtemp(pattern.data()) == nullptr) throw_errno("cannot make a folder in " + parent.string());
  path_ = pattern;
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace gridmark
