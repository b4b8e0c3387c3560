#include "course/handout/package.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

/// This file lists what was written, so that a package's own files can be told from files added later.
constexpr const char* kInventory = ".gridmark-files";

/// Paths and the digests of their contents. While one package replaces another, a path has the old and new digest.
using Inventory = std::set<std::pair<fs::path, std::string>>;

Inventory read_inventory(const fs::path& folder) {
  if (!fs::exists(folder) || (fs::is_directory(folder) && fs::is_empty(folder))) return {};
  if (!fs::is_regular_file(folder / kInventory))
    throw SetupError(folder.string() + " is there already, and is not an earlier handout; name a new or empty folder");
  Inventory inventory;
  for (std::string line : split(read_file(folder / kInventory), '\n')) {
    std::erase(line, '\r');
    if (line.empty()) continue;
    const std::size_t space = line.find(' ');
    const fs::path path = space == std::string::npos ? "" : line.substr(space + 1);
    if (path.empty() || path.is_absolute() || std::count(path.begin(), path.end(), "..") > 0)
      throw SetupError((folder / kInventory).string() + " is damaged; name a new or empty folder");
    inventory.emplace(path, line.substr(0, space));
  }
  return inventory;
}

void write_inventory(const Inventory& inventory, const fs::path& folder) {
  std::string text;
  for (const auto& [path, sum] : inventory) text += fmt::format("{} {}\n", sum, path.string());
  write_file(folder / kInventory, text);
}

/// Every path that will be written or removed must be absent, or hold what the old or the new package puts there.
void refuse_to_lose_work(const Inventory& known, const fs::path& folder) {
  for (const auto& entry : known) {
    const fs::path file = folder / entry.first;
    const fs::file_status status = fs::symlink_status(file);
    if (!fs::exists(status) ||
        (fs::is_regular_file(status) && known.contains({entry.first, digest({read_file(file)})})))
      continue;
    throw SetupError(
        fmt::format("{} is not as the earlier handout left it, and would be lost; move it away first, or "
                    "name another folder",
                    file.string()));
  }
}

void remove_with_empty_folders(const fs::path& folder, const fs::path& path) {
  fs::remove(folder / path);
  for (fs::path above = path.parent_path(); !above.empty(); above = above.parent_path()) {
    if (fs::is_directory(fs::symlink_status(folder / above)) && fs::is_empty(folder / above))
      fs::remove(folder / above);
  }
}

}  // namespace

void pack(Package& package, const fs::path& to, const fs::path& from) {
  const fs::file_status status = fs::status(from);
  if (fs::is_directory(status)) {
    for (const fs::directory_entry& entry : fs::directory_iterator(from)) {
      const fs::path name = entry.path().filename();
      // pip leaves bytecode beside any Python file that it installs.
      if (!name.native().starts_with('.') && name != "__pycache__") pack(package, to / name, entry.path());
    }
    return;
  }
  if (!fs::is_regular_file(status)) throw SetupError(from.string() + " is missing from this installation");
  package[to] = {read_file(from), (status.permissions() & fs::perms::owner_exec) != fs::perms::none};
}

void write_package(const Package& package, const fs::path& folder) {
  try {
    Inventory fresh, both = read_inventory(folder);
    for (const auto& [path, file] : package) fresh.emplace(path, digest({file.content}));
    both.insert(fresh.begin(), fresh.end());
    refuse_to_lose_work(both, folder);

    // Both packages' files are listed first, so that a second try still recognises them if this one is interrupted.
    write_inventory(both, folder);
    for (const auto& entry : both) {
      if (!package.contains(entry.first)) remove_with_empty_folders(folder, entry.first);
    }
    for (const auto& [path, file] : package) {
      write_file(folder / path, file.content);
      if (!file.executable) continue;
      fs::permissions(folder / path, fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                      fs::perm_options::add);
    }
    write_inventory(fresh, folder);
  } catch (const std::system_error& error) {
    throw SetupError(error.what());
  }
}

}  // namespace gridmark
