#include "cuda/compile/cache_entry.h"

#include <fmt/format.h>
#include <sys/statvfs.h>

#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

/// The digest is stored as the name of an empty file. Two processes that build at once may make programs that differ in
/// a few bytes, and each then leaves its own digest. The digest covers the entry's path, so a file from another entry
/// fails it.
fs::path digest_marker(const fs::path& file, const fs::path& content) {
  const fs::path place = file.parent_path().filename() / file.filename();
  return file.string() + "." + digest({place.native(), digest_of_file(content)});
}

}  // namespace

fs::path made_cache(const fs::path& folder) {
  fs::path cache = fs::absolute(folder);
  std::error_code error;
  // The cache holds compiled solutions, so only its owner may read it.
  if (fs::create_directories(cache, error)) fs::permissions(cache, fs::perms::owner_all, error);
  if (error) {
    throw SetupError(
        fmt::format("cannot make the build cache {}: {}; set GRIDMARK_CACHE to a folder that you can write",
                    cache.string(), error.message()));
  }
  if (struct statvfs disk{}; statvfs(cache.c_str(), &disk) == 0 && (disk.f_flag & ST_NOEXEC) != 0) {
    throw SetupError(fmt::format(
        "the build cache {} is on a disk that runs no programs (noexec); set GRIDMARK_CACHE to a folder elsewhere",
        cache.string()));
  }
  return cache;
}

bool is_intact(const fs::path& file) {
  try {
    return fs::is_regular_file(file) && fs::exists(digest_marker(file, file)) &&
           (fs::status(file).permissions() & fs::perms::owner_exec) != fs::perms::none;
  } catch (const std::system_error&) {
    return false;
  }
}

void store_in_cache(const fs::path& finished, const fs::path& file) {
  if (fs::is_regular_file(file.parent_path())) fs::remove(file.parent_path());
  if (fs::is_directory(file)) fs::remove_all(file);
  write_file(digest_marker(file, finished), "");
  fs::permissions(finished, fs::perms::owner_all, fs::perm_options::add);
  fs::rename(finished, file);
}

}  // namespace gridmark
