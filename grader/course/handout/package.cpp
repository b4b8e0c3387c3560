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

/// The paths that hold something else than the old or the new package puts there.
std::set<fs::path> edited_paths(const Inventory& known, const fs::path& folder) {
  std::set<fs::path> edited;
  for (const auto& entry : known) {
    const fs::path file = folder / entry.first;
    const fs::file_status status = fs::symlink_status(file);
    if (fs::exists(status) &&
        !(fs::is_regular_file(status) && known.contains({entry.first, digest({read_file(file)})})))
      edited.insert(entry.first);
  }
  return edited;
}

/// An edited file may stay only if the new package has nothing new for it, or only a default.
void refuse_to_lose_work(const std::set<fs::path>& edited, const Package& package, const Inventory& earlier,
                         const fs::path& folder) {
  for (const fs::path& path : edited) {
    const auto file = package.find(path);
    if (file != package.end() &&
        (file->second.is_kept || file->second.is_default || earlier.contains({path, digest({file->second.content})})))
      continue;
    throw SetupError(
        fmt::format("{} is not as the earlier handout left it, and would be lost; move it away first, or "
                    "name another folder",
                    (folder / path).string()));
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

std::set<fs::path> packed_paths(const fs::path& folder) {
  std::set<fs::path> paths;
  for (const auto& entry : read_inventory(folder)) paths.insert(entry.first);
  return paths;
}

std::vector<fs::path> write_package(const Package& package, const fs::path& folder) {
  try {
    const Inventory earlier = read_inventory(folder);
    Inventory fresh, both = earlier;
    for (const auto& entry : earlier) {
      if (package.contains(entry.first) && package.at(entry.first).is_kept) fresh.insert(entry);
    }
    for (const auto& [path, file] : package) {
      if (!file.is_kept) fresh.emplace(path, digest({file.content}));
    }
    both.insert(fresh.begin(), fresh.end());
    const std::set<fs::path> edited = edited_paths(both, folder);
    refuse_to_lose_work(edited, package, earlier, folder);

    // Both packages' files are listed first, so that a second try still recognises them if this one is interrupted.
    write_inventory(both, folder);
    for (const auto& entry : both) {
      if (!package.contains(entry.first)) remove_with_empty_folders(folder, entry.first);
    }
    for (const auto& [path, file] : package) {
      if (file.is_kept || edited.contains(path)) continue;
      write_file(folder / path, file.content);
      if (!file.executable) continue;
      fs::permissions(folder / path, fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                      fs::perm_options::add);
    }
    write_inventory(fresh, folder);
    return {edited.begin(), edited.end()};
  } catch (const std::system_error& error) {
    throw SetupError(error.what());
  }
}

}  // namespace gridmark
